import { beforeAll, beforeEach, expect, test } from 'vitest';
import { DENIALS } from '../../../src/gate/judging/denials';
import { type Sink, startSink } from '../../harness';
import { type GateProcess, madeUpSecret, startKhojGate } from './support/gate-process';

let sink: Sink;
let gate: GateProcess;
let searchUrl: URL;

const page = (path: string) => sink.url('www.pages.example', path);
const result = (url: string) =>
  `<article class="result a"><h3><a rel="noreferrer" href="${url}">A page</a></h3></article>`;

function search(query: Record<string, string>, password = searchUrl.password) {
  const authorization = `Basic ${btoa(`khoj:${password}`)}`;
  return fetch(`${gate.url}${searchUrl.pathname}/search?${new URLSearchParams(query)}`, {
    headers: { authorization },
  });
}

/** With no browser to ask, a read that would wait is denied. */
async function reads(url: string, version = 'v2') {
  return (await gate.send(`/${version}/scrape`, { body: { url }, token: searchUrl.password })).body.success;
}

beforeAll(async () => {
  sink = await startSink({
    '/search': ({ url }) => {
      const [query] = new URL(url).searchParams.getAll('q');
      const found = [page('/found?a=1&amp;b=2'), page('/earlier'), `http://${query.split(' ')[1]}`];
      return `<a href="${page('/menu')}">Menu</a>${found.map(result).join('')}`;
    },
    '/*': '<p>A page</p>',
  });
  gate = await startKhojGate(`http://127.0.0.1:${sink.port}/`);
  searchUrl = new URL(/KHOJ_SEARXNG_URL=(\S+)/.exec(await gate.command('setup', 'khoj'))[1]);
  return () => Promise.all([gate.close(), sink.close()]);
});
beforeEach(() => sink.clear());

test('a result of a search is read unasked, by either version, and nothing that the model chose', async () => {
  expect(await reads(page('/earlier'))).toBe(false);
  const reply = await search({
    q: 'otters www.pages.example/echo',
    language: 'en',
    country: 'x'.repeat(20),
    other: 'a',
  });
  expect(await reply.text()).toContain('A page');
  expect(sink.hits()).toMatchObject([{ path: '/search?q=otters+www.pages.example%2Fecho&language=en' }]);
  for (const version of ['v1', 'v2']) expect(await reads(page('/found?a=1&b=2'), version)).toBe(true);
  for (const path of ['/found?a=1&b=3', '/menu', '/earlier'])
    expect(await reads(page(path)), path).toBe(false);
  expect((await gate.scrape('http://www.pages.example/echo')).body.error).toBe(DENIALS['no-browser']);
  expect(sink.urls().slice(1)).toEqual([page('/found?a=1&b=2'), page('/found?a=1&b=2')]);
});

test('a search is not passed on with a secret in it, with no query, or with a wrong token', async () => {
  const replies = [
    await search({ q: `key ${madeUpSecret()}` }),
    await search({}),
    await search({ q: 'a' }, 'wrong'),
  ];
  expect([replies.map(({ status }) => status), sink.urls()]).toEqual([[403, 400, 401], []]);
});

test('a search names the cause when the server fails', async () => {
  sink.route('/search', { status: 503 });
  expect((await (await search({ q: 'otters' })).json()).error).toContain('status 503');
});
