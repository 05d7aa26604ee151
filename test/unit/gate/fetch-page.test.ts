import { createServer, type RequestListener } from 'node:http';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { fetchPage } from '../../../src/gate/scrape/fetch-page';
import { toMarkdown } from '../../../src/gate/scrape/to-markdown';
import { listen } from '../../harness/loopback';

// Every name and address here leads to this file's own server, so a failed check reaches nothing else.
const PAGES: Record<string, RequestListener> = {
  '/': (_request, response) => response.end('page'),
  '/to': ({ url }, response) => response.writeHead(302, { location: url?.slice('/to?'.length) }).end(),
  '/loop': (_request, response) => response.writeHead(302, { location: '/loop' }).end(),
  '/gzip': (_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('page')),
  '/br': (_request, response) =>
    response.writeHead(200, { 'content-encoding': 'br' }).end(brotliCompressSync('page')),
  '/swells': (_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(500_000))),
  '/large': (_request, response) => response.end('x'.repeat(2_000)),
  '/image': (_request, response) => response.writeHead(200, { 'content-type': 'image/png' }).end('x'),
  '/missing': (_request, response) => response.writeHead(404).end('x'),
  '/stalls': (_request, response) => response.write('x'),
};

let port: number;
let paths: string[];
beforeAll(async () => {
  const server = await listen(
    createServer((request, response) => {
      const path = request.url?.split('?')[0] ?? '';
      paths.push(path);
      PAGES[path](request, response);
    }),
  );
  port = server.port;
  return server.close;
});
beforeEach(() => {
  paths = [];
});

function get(path: string, options = {}, host = 'site.test') {
  return fetchPage(`http://${host}:${port}${path}`, {
    allowAddresses: ['127.0.0.1/32'],
    maxBytes: 1_000,
    timeoutSeconds: 30,
    signal: new AbortController().signal,
    mayFollow: () => true,
    resolve: async () => ['127.0.0.1'],
    ...options,
  });
}

test.each(['/', '/gzip', '/br', '/to?/'])('%s is read', async (path) => {
  expect(String((await get(path)).body)).toBe('page');
});

test.each(['site.test', '127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  '%s is not connected to unless the operator allows it',
  async (host) => {
    await expect(get('/', { allowAddresses: [] }, host)).rejects.toThrow('not at a public address');
    expect(paths).toEqual([]);
  },
);

test.each(['site.test', '127.0.0.1'])('the address is checked again at a redirect to %s', async (host) => {
  const allowAddresses = ['127.0.0.1/32'];
  // The address stops being acceptable between the two hops.
  const mayFollow = () => allowAddresses.splice(0).length > 0;
  await expect(get(`/to?http://${host}:${port}/`, { allowAddresses, mayFollow })).rejects.toThrow(
    'public address',
  );
  expect(paths).toEqual(['/to']);
});

test('a name is resolved once for each connection', async () => {
  let lookups = 0;
  await get('/', { resolve: async () => (lookups++ ? [] : ['127.0.0.1']) });
  expect(lookups).toBe(1);
});

test('a redirect that the rules refuse is not followed', async () => {
  await expect(get('/to?/', { mayFollow: () => false })).rejects.toThrow('rules refuse');
  expect(paths).toEqual(['/to']);
});

test.each([
  ['/loop', 'redirects more than'],
  ['/to?data:text/plain,x', 'only http and https'],
  ['/large', 'larger than'],
  ['/swells', 'larger than'],
  ['/image', 'not a page of text'],
  ['/missing', 'status 404'],
])('%s is refused', (path, cause) => expect(get(path)).rejects.toThrow(cause));

test('a page that stalls runs out of time', async () => {
  await expect(get('/stalls', { timeoutSeconds: 0.2 })).rejects.toThrow('took longer');
});

test('markdown keeps text and links, in the declared character set, and drops scripts and images', () => {
  const html = `<!DOCTYPE html><html><head><meta charset="iso-8859-1"><style>p{}</style></head><body><h2>Café</h2>
    <script>run()</script><p><a href="b">next</a> <a href="javascript:run()">go</a> <img src="p.png" alt="a map">`;
  const page = { url: 'https://site.test/a/', type: 'text/html', body: Buffer.from(html, 'latin1') };
  expect(toMarkdown(page).trim()).toBe('## Café\n\n[next](https://site.test/a/b) go a map');
});
