import { parse } from 'tldts';
import { COLON } from '../decode/survey';
import type { Span } from '../detector-api';
import type { Layer } from '../inspect/piece';
import { readUrl } from './read-url';

export interface InnerUrl extends Span {
  url: string;
}

export const NO_URLS: readonly InnerUrl[] = [];

/** Proxies in a path often lose one of the slashes. */
const URL_IN_TEXT = /https?:[/\\]{1,2}(?=[\p{L}\p{N}[%_-])[^\s"'<>`]+/giu;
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

/** `url=example.net/a.png` and `/proxy/example.net/a.png`. */
function bareAddress({ text, piece, isExtracted }: Layer): InnerUrl | undefined {
  if (piece.where === 'path' && piece.target?.isOwn && !isExtracted) {
    const start = text.search(/(?<=\/)[\w-]{1,63}(?:\.[\w-]{1,63})+\//);
    const host = start < 0 ? undefined : BARE_ADDRESS.exec(text.slice(start))?.[1];
    if (!host || !isHost(host) || FILE_ENDING.test(host)) return undefined;
    return { start, end: text.length, url: `https://${text.slice(start)}` };
  }
  if (piece.where !== 'query' && piece.where !== 'argument') return undefined;
  const start = piece.name === undefined || isExtracted ? 0 : text.indexOf('=') + 1;
  const value = text.slice(start);
  const [authority, host] = BARE_ADDRESS.exec(value) ?? [];
  if (!authority || !host || !isHost(host)) {
    const url = HOST_NAME.test(piece.name ?? '') ? parsedHostAddress(value) : undefined;
    return url ? { start, end: text.length, url } : undefined;
  }
  const isNamed = ADDRESS_NAME.test(piece.name ?? '') && !/^utm_/.test(piece.name ?? '');
  const hasPath = piece.where === 'query' && value.length > authority.length + 1 && !FILE_ENDING.test(host);
  if (!isNamed && !hasPath && !value.startsWith('//')) return undefined;
  return { start, end: text.length, url: `https://${value.replace(/^\/\//, '')}` };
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

/** The web addresses in a decoded text. */
export function innerUrlsOf(layer: Layer, signs: number): readonly InnerUrl[] {
  const { text, piece } = layer;
  if (!(signs & COLON) || (!text.includes(':/') && !text.includes(':\\'))) {
    const bare =
      (piece.where !== 'path' || piece.target?.isOwn) &&
      piece.where !== 'host' &&
      (text.includes('.') || HOST_NAME.test(piece.name ?? ''))
        ? bareAddress(layer)
        : undefined;
    return bare ? [bare] : NO_URLS;
  }
  const found: InnerUrl[] = [];
  const valueStart = piece.name === undefined || layer.isExtracted ? 0 : text.indexOf('=') + 1;
  for (const { 0: match, index: start } of text.matchAll(URL_IN_TEXT)) {
    // A value that starts with a URL is one up to its end, spaces and all.
    const isWholeValue = start === valueStart && !text.includes('\n') && !/\shttps?:/i.test(text);
    const written = isWholeValue ? text.slice(start) : trimmed(match);
    found.push({ start, end: start + written.length, url: written.replace(/:[/\\]+/, '://') });
    if (isWholeValue) break;
  }
  return found;
}
