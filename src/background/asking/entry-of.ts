import type { Channel, RequestBody } from '../../engine/request';
import { originOf, parseUrl } from '../../policy/address';
import type { Decision } from '../../policy/decision';
import type { PendingItem } from '../../policy/pending-item';
import type { Outcome } from '../../protocol/frame-messages';
import type { Interception } from '../floor/floor';
import type { Entry, Resume } from './waiting';

export const NAVIGATIONS: readonly Channel[] = ['link', 'navigation', 'form'];
export const HOLD_MS = 5 * 60_000;
const MAX_SHOWN_BODY = 20_000;

export interface EntryParts {
  resume: Resume;
  group: string;
  thread: string;
  hash: string;
  destination: string;
  held: boolean;
  /** A grant is stored in the clear, so an origin that itself holds private data gets none. */
  holdsPrivateData(origin: string): boolean;
  searchesKnown: boolean;
  /** The origin that may be the chat's own server. */
  server?: string;
  /** Of the item that this one replaces. */
  key?: string;
}

export function identityOf({ tabId, frameId }: Interception, resume: Resume, hash: string): string {
  return `${tabId} ${frameId} ${resume} ${hash}`;
}

export function hostOf(url: string): string {
  const parsed = parseUrl(url);
  return parsed?.host || parsed?.protocol || '?';
}

export function entryOf(interception: Interception, decision: Decision, parts: EntryParts): Entry {
  const { site, tabId, frameId, incognito, firstUrl, pageKept } = interception;
  const { body, headers, ...request } = interception.request;
  const { url, channel, method = 'GET' } = request;
  const { basis, score, findings, views, error } = decision;
  const origins = (parts.server ? [url] : [url, ...decision.unvouched]).flatMap(
    (each) => originOf(each) ?? [],
  );
  const foreign = [...new Set(origins)].filter((origin) => origin !== site.origin);
  const item: PendingItem = {
    id: crypto.randomUUID(),
    key: parts.key ?? crypto.randomUUID(),
    ...{ site: site.origin, tabId, frameId, incognito, group: parts.group, channel },
    subject: { kind: 'request', url, method, body: body && shownBody(body) },
    // Through the site's own proxy, the data would reach the host inside.
    host: hostOf(originOf(url) === site.origin ? (decision.innerUrls[0] ?? url) : url),
    verdict: decision.verdict === 'block' ? 'block' : 'ask',
    ...{ basis, score, findings, views, error },
    grantOrigins: decision.verdict === 'block' || foreign.some(parts.holdsPrivateData) ? [] : foreign,
    searchesKnown: parts.searchesKnown,
    server: parts.server,
    heldUntil: parts.held ? Date.now() + HOLD_MS : undefined,
    changedAt: Date.now(),
  };
  const { resume, destination, hash, thread } = parts;
  const identity = identityOf(interception, resume, hash);
  return {
    item,
    identity,
    resume,
    destination,
    hash,
    thread,
    request,
    firstUrl,
    pageKept,
    unvouched: decision.unvouched,
    hasPayload: !!(body || headers),
    waiters: 1,
  };
}

/** What the page is told about an entry that is in the queue. */
export function outcomeOf({ item, request, firstUrl }: Entry): Outcome {
  return {
    state: item.verdict === 'block' ? 'blocked' : 'waiting',
    basis: item.basis,
    url: request?.url ?? '',
    firstUrl,
    channel: item.channel,
    host: item.host,
    key: item.key,
    held: item.heldUntil !== undefined,
    reason: item.error ?? item.findings[0]?.reason,
    searchesKnown: item.searchesKnown,
    asksForServer: item.server !== undefined,
  };
}

function shownBody({ data }: RequestBody): string {
  const start = data.slice(0, MAX_SHOWN_BODY);
  const text = typeof start === 'string' ? start : new TextDecoder().decode(start);
  return data.length > MAX_SHOWN_BODY ? `${text}…` : text;
}
