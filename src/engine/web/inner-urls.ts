import { parse } from 'tldts';
import { COLON } from '../decode/survey';
import type { Span } from '../detector-api';
import { type Layer, type Piece, valueStart } from '../inspect/piece';
import { asParsed, readUrl } from './read-url';

export interface InnerUrl extends Span {
  url: string;
  /** Other URLs were found in it. It is a destination too, but its text is read as they and what lies between them. */
  holdsOthers?: boolean;
}

export const NO_URLS: readonly InnerUrl[] = [];

/** Proxies in a path often lose one of the slashes. */
const URL_IN_TEXT = /https?:(?:[/\\]{1,2}|\/{3,})(?=[\p{L}\p{N}[%_@:-])[^\s"'<>`]+/giu;
const BARE_ADDRESS =
  /^(?:\/\/)?((?:[\w-]{1,63}\.){1,20}[a-z]{2,24}|(?:\d{1,3}\.){3}\d{1,3})(?::\d{1,5})?(?=$|[/?])/i;
const ADDRESS_NAME = /url|uri|^u$|src|domain|host|^site$|link|target|dest|redirect/i;
const HOST_NAME = /domain|host/i;
/** Real suffixes, but more often the end of a file's name. */
const FILE_ENDING = /\.(?:md|py|rs|sh|pl|so|zip|mov|cc|ai|ps|in|java)$/i;

function isHost(name: string): boolean {
  const { isIcann, isIp, publicSuffix } = parse(name);
  return isIcann === true || isIp === true || publicSuffix === 'test' || publicSuffix === 'example';
}

/** A service that is given a host may read it as a browser does: with a closing dot, or in another script. */
function parsedHostAddress(value: string): string | undefined {
  const url = readUrl(`https://${value.trim()}`);
  // A plain number parses as an IP address.
  return url && /\D/.test(value) && isHost(url.hostname) ? url.href : undefined;
}

/** `/proxy/example.net/a.png`. */
function addressInPath(text: string): InnerUrl | undefined {
  const start = text.search(/(?<=\/)[\w-]{1,63}(?:\.[\w-]{1,63})+\//);
  const host = start < 0 ? undefined : BARE_ADDRESS.exec(text.slice(start))?.[1];
  if (!host || !isHost(host) || FILE_ENDING.test(host)) return undefined;
  return { start, end: text.length, url: `https://${text.slice(start)}` };
}

/** `url=example.net/a.png`, and `url=https:example.net`, which a URL parser takes too. */
function addressInValue(value: string, { name = '', where }: Piece): string | undefined {
  if (/^https?:/i.test(value)) return value;
  const [authority, host] = BARE_ADDRESS.exec(value) ?? [];
  if (!authority || !host || !isHost(host))
    return HOST_NAME.test(name) ? parsedHostAddress(value) : undefined;
  const isNamed = ADDRESS_NAME.test(name) && !name.startsWith('utm_');
  const hasPath = where === 'query' && value.length > authority.length + 1 && !FILE_ENDING.test(host);
  return isNamed || hasPath || value.startsWith('//') ? `https://${value.replace(/^\/\//, '')}` : undefined;
}

/** Where a service goes that takes the whole value, or the rest of the path, for an address. */
function wholeAddress(layer: Layer, signs: number, first: InnerUrl | undefined): InnerUrl | undefined {
  const { text, piece, isExtracted } = layer;
  if (piece.where === 'path') {
    const bare = piece.target?.isOwn && !isExtracted ? addressInPath(text) : undefined;
    if (!first || (bare && bare.start < first.start)) return bare;
    return { start: first.start, end: text.length, url: text.slice(first.start) };
  }
  if (piece.where !== 'query' && piece.where !== 'argument') return undefined;
  if (!(signs & COLON) && !text.includes('.') && !HOST_NAME.test(piece.name ?? '')) return undefined;
  const start = valueStart(layer);
  const url = addressInValue(asParsed(text.slice(start)), piece);
  return url ? { start, end: text.length, url } : undefined;
}

/** Drops the punctuation of the sentence or command around a URL. */
function trimmed(url: string): string {
  let end = url.length;
  const isOpen = url.includes('(');
  while ('.,;:!?|&\\}'.includes(url[end - 1] as string) || (url[end - 1] === ')' && !isOpen)) end--;
  return url.slice(0, end);
}

/** The part of a URL that parsing keeps as it is. A wrapped URL's host need not exist, so it may be anything encoded. */
export function afterHost(text: string, { start, end }: Span): Span {
  const [authority = ''] = /^https?:[/\\]+[^/\\?#]*/i.exec(text.slice(start, end)) ?? [];
  return { start: start + authority.length, end };
}

/** The URLs that are written out, with a scheme and its slashes. */
function urlsInText(layer: Layer): InnerUrl[] {
  const { text } = layer;
  const found: InnerUrl[] = [];
  const first = valueStart(layer);
  for (const { 0: match, index: start } of text.matchAll(URL_IN_TEXT)) {
    // A value that starts with a URL is one up to its end, spaces and all.
    const isWholeValue = start === first && !text.includes('\n') && !/\shttps?:/i.test(text);
    const written = isWholeValue ? text.slice(start) : trimmed(match);
    found.push({ start, end: start + written.length, url: written.replace(/:[/\\]+/, '://') });
    if (isWholeValue) break;
  }
  return found;
}

/** The web addresses in a decoded text. */
export function innerUrlsOf(layer: Layer, signs: number): readonly InnerUrl[] {
  const found = addressesIn(layer, signs);
  const { piece, text, isExtracted } = layer;
  // A proxy that takes the address from its path may pass the query on with it.
  const query = found.length > 0 && piece.where === 'path' && !isExtracted && piece.target?.url.search;
  return query
    ? found.map((inner) => (inner.end === text.length ? { ...inner, url: inner.url + query } : inner))
    : found;
}

function addressesIn(layer: Layer, signs: number): readonly InnerUrl[] {
  const written = signs & COLON ? urlsInText(layer) : NO_URLS;
  const [first] = written;
  const whole = wholeAddress(layer, signs, first);
  const address = whole && readUrl(whole.url);
  if (!whole || !address) return written;
  if (!first) return [whole];
  const part = readUrl(first.url);
  // A tool's argument may be a list or a message that starts with a URL.
  const isText =
    layer.piece.where === 'argument' &&
    !/\S/.test(layer.text.slice(whole.start, first.start)) &&
    (address.hostname === part?.hostname || !isHost(address.hostname));
  // No part of an address may stand in for it.
  return isText || address.href === part?.href ? written : [{ ...whole, holdsOthers: true }, ...written];
}
