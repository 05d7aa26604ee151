import { lookup } from 'node:dns/promises';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { version } from '../../../package.json';
import { readLimited } from '../http/read-limited';
import type { ScrapeConfig } from '../state/config';
import { mayConnectTo } from './public-address';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const TEXT_TYPE = /^(text\/|application\/([\w.-]+\+)?(xml|json)\b)/i;
const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

export interface Page {
  /** After redirects. */
  url: string;
  type: string;
  body: Buffer;
}

export interface FetchOptions extends ScrapeConfig {
  signal: AbortSignal;
  /** Whether the rules accept a URL that a server redirected to. */
  mayFollow: (url: string) => boolean;
  resolve?: (hostname: string) => Promise<string[]>;
}

/** Fetches a page of text from a public address. Rejects with a cause that completes "not read: …". */
export async function fetchPage(address: string, options: FetchOptions): Promise<Page> {
  const timeout = AbortSignal.timeout(Math.ceil(options.timeoutSeconds * 1000));
  const signal = AbortSignal.any([options.signal, timeout]);
  try {
    let url = new URL(address);
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await get(url, { ...options, signal });
      try {
        const { location } = response.headers;
        if (!location || !REDIRECTS.includes(response.statusCode ?? 0)) {
          return { url: url.href, ...(await readText(response, options.maxBytes)) };
        }
        url = new URL(location, url);
        if (!options.mayFollow(url.href)) throw new Error('it redirects to an address that the rules refuse');
      } finally {
        response.destroy();
      }
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  } catch (error) {
    throw timeout.aborted ? new Error(`it took longer than ${options.timeoutSeconds} s`) : error;
  }
}

function get(url: URL, options: FetchOptions): Promise<IncomingMessage> {
  if (!/^https?:$/.test(url.protocol)) throw new Error('only http and https addresses are fetched');
  if (url.username || url.password) throw new Error('its address holds a user name or password');
  const vet = (addresses: string[]): { address: string; family: number }[] => {
    if (addresses.length === 0 || !addresses.every((each) => mayConnectTo(each, options.allowAddresses))) {
      throw new Error('it is not at a public address');
    }
    return addresses.map((address) => ({ address, family: isIP(address) }));
  };
  // Node looks up names only, so an address that is written out is checked here.
  const literal = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(literal)) vet([literal]);

  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
      signal: options.signal,
      agent: false,
      headers: {
        'user-agent': `Mozilla/5.0 (compatible; Sluice/${version})`,
        accept: 'text/html,application/xhtml+xml,text/*;q=0.9,*/*;q=0.1',
        'accept-encoding': 'gzip, br',
      },
      // The socket gets the very addresses that were checked, so a name cannot change its answer in between.
      lookup: (hostname, { all }, done) => {
        (options.resolve ?? resolveName)(hostname)
          .then(vet)
          .then(
            (found) => (all ? done(null, found) : done(null, found[0]?.address ?? '', found[0]?.family)),
            (error) => done(error, ''),
          );
      },
    });
    request.on('response', resolve).on('error', reject).end();
  });
}

async function resolveName(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}

async function readText(response: IncomingMessage, maxBytes: number): Promise<Omit<Page, 'url'>> {
  const { statusCode = 0, headers } = response;
  if (statusCode < 200 || statusCode > 299) throw new Error(`the server answered with status ${statusCode}`);
  const type = headers['content-type'] ?? 'text/html';
  if (!TEXT_TYPE.test(type)) throw new Error('it is not a page of text');
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const decompressor = DECOMPRESSORS.get(encoding);
  if (!decompressor && encoding !== 'identity') throw new Error('it is compressed in an unknown way');
  // The limit is on what comes out of the decompressor. Errors surface where that is read.
  const body: Readable = decompressor ? pipeline(response, decompressor(), () => {}) : response;
  return { type, body: await readLimited(body, maxBytes) };
}
