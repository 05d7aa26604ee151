import type { Channel, RequestBody } from '../../engine/request';
import { originOf, parseUrl } from '../../policy/address';
import type { PendingItem } from '../../policy/approvals/pending-item';
import type { Mention, Mentions } from '../../policy/conversation/mentions';
import type { Decision } from '../../policy/verdict/decision';
import type { Outcome } from '../../protocol/frame-messages';
import { causeText } from '../../protocol/phrases';
import type { PageRequest, RequestEntry } from './entries';

export const NAVIGATIONS: readonly Channel[] = ['link', 'navigation', 'form'];
const HOLD_MS = 5 * 60_000;
const MAX_SHOWN_BODY = 20_000;

export interface EntryParts {
  group: string;
  thread: string;
  hash: string;
  stopHash: string;
  destination: string;
  held: boolean;
  /** A grant is stored in the clear, so an origin that itself holds private data gets none. */
  holdsPrivateData(origin: string): boolean;
  searchesKnown: boolean;
  unseen: PendingItem['unseen'];
  mentions: Mentions;
  foundBy?: string;
  /** Why this origin may get no lasting answer here, if it may not. */
  mayNotLast(origin: string): PendingItem['mayNotLast'];
  /** The origin that may be the chat's own server. */
  server?: string;
  /** Whether the budget would let a granted request out. If not, a grant is of no use. */
  hasBudget: boolean;
  /** Of the item that this one replaces. */
  key?: string;
  /** The entry for the same request, whose waiters and deadline carry over. */
  known?: RequestEntry;
}

export function identityOf({ tabId, frameId, resume }: PageRequest, hash: string): string {
  return `${tabId} ${frameId} ${resume} ${hash}`;
}

export function hostOf(url: string): string {
  const parsed = parseUrl(url);
  return parsed?.host || parsed?.protocol || '?';
}

/** Who named the URL's host matters only if something stands against it. */
export function mentionOf(
  url: string | undefined,
  { findings }: Pick<Decision, 'findings'>,
  mentions: Mentions,
): Mention | undefined {
  return findings.length > 0 ? mentions.of(parseUrl(url ?? '')?.hostname ?? '') : undefined;
}

export function entryOf(interception: PageRequest, decision: Decision, parts: EntryParts): RequestEntry {
  const { site, tabId, frameId, incognito, firstUrl, pageKept, resume } = interception;
  const { known, destination, thread } = parts;
  const { body, headers, ...request } = interception.request;
  const { url, channel, method = 'GET' } = request;
  const { basis, overridable, ownWordsPattern, score, findings, views, error } = decision;
  const origins = (parts.server ? [url] : [url, ...decision.unvouched]).flatMap(
    (each) => originOf(each) ?? [],
  );
  const foreign = [...new Set(origins)].filter((origin) => origin !== site.origin);
  const isUseless = basis === 'budget' || (!parts.hasBudget && !parts.server && channel !== 'link');
  const canGrant = decision.verdict !== 'block' && !isUseless && !foreign.some(parts.holdsPrivateData);
  // What the chat's own server is sent looks like a leak, and only a lasting answer lets the chat work.
  const mayNotLast = canGrant && !parts.server ? foreign.map(parts.mayNotLast).find(Boolean) : undefined;
  // Through the site's own proxy, the data would reach the host inside.
  const reached =
    originOf(url) === site.origin ? (decision.unvouched[0] ?? decision.innerUrls[0] ?? url) : url;
  const item: PendingItem = {
    id: crypto.randomUUID(),
    key: parts.key ?? crypto.randomUUID(),
    ...{ site: site.origin, tabId, frameId, incognito, group: parts.group, channel },
    subject: { kind: 'request', url, method, body: body && shownBody(body) },
    host: hostOf(reached),
    mention: mentionOf(reached, decision, parts.mentions),
    verdict: decision.verdict === 'block' ? 'block' : 'ask',
    ...{ basis, overridable, score, findings, views, error, mayNotLast },
    offersOwnWords: ownWordsPattern !== undefined,
    grantOrigins: canGrant && !mayNotLast ? foreign : [],
    unseen: parts.unseen,
    foundBy: parts.foundBy,
    searchesKnown: parts.searchesKnown,
    server: parts.server,
    heldUntil: known ? known.item.heldUntil : parts.held ? Date.now() + HOLD_MS : undefined,
    changedAt: Date.now(),
  };
  const hash = known?.hash ?? parts.hash;
  return {
    kind: 'request',
    ...{ item, resume, destination, hash, thread, request, firstUrl, pageKept, ownWordsPattern },
    stopHash: known?.stopHash ?? parts.stopHash,
    identity: identityOf(interception, hash),
    unvouched: decision.unvouched,
    hasPayload: known?.hasPayload ?? !!(body || headers),
    waiters: known?.waiters ?? 1,
    shown: known?.shown,
  };
}

export function withoutLastingAnswers<
  Item extends Pick<PendingItem, 'grantOrigins' | 'scopes' | 'mayNotLast'>,
>(item: Item, reason: PendingItem['mayNotLast']): Item {
  // A write in a folder sends nothing.
  const scopes = item.scopes?.filter(({ kind }) => kind === 'folder');
  const isMissed = item.grantOrigins.length > 0 || (!!item.scopes?.length && !scopes?.length);
  return { ...item, scopes, grantOrigins: [], mayNotLast: isMissed ? reason : item.mayNotLast };
}

/** Whether something is stuck until the answer. A script's request with verdict `block` fails at once. */
export function isHeld({ resume, request }: PageRequest, decision: Decision, isMuted: boolean): boolean {
  if (resume === 'element' || request.channel === 'beacon') return false;
  if (NAVIGATIONS.includes(request.channel) || request.channel === 'frame') return true;
  // An upload that is merely too large to judge could not be repeated, as its address is often signed anew.
  const onlyLimits =
    decision.basis === 'evidence' && decision.findings.every((finding) => finding.kind === 'limit');
  return (decision.verdict === 'ask' || onlyLimits) && !isMuted;
}

/** Whether an item tells all that this decision does. */
export function showsSame(item: PendingItem, { verdict, basis, findings }: Decision): boolean {
  const told = (all: Decision['findings']): string =>
    all
      .map(({ rule, reason }) => `${rule} ${reason}`)
      .sort()
      .join();
  return item.verdict === verdict && item.basis === basis && told(item.findings) === told(findings);
}

/** What the page is told about a request that has no item. */
export function plainOutcome(
  { request, firstUrl }: PageRequest,
  state: Outcome['state'],
  decision: Decision,
): Outcome {
  const { url, channel } = request;
  const reason = causeText(decision);
  return { state, basis: decision.basis, url, firstUrl, channel, host: hostOf(url), reason };
}

/** What the page is told about an entry that is in the queue. */
export function outcomeOf({ item, request, firstUrl }: RequestEntry): Outcome {
  return {
    state: item.verdict === 'block' ? 'blocked' : 'waiting',
    basis: item.basis,
    url: request.url,
    firstUrl,
    channel: item.channel,
    host: item.host,
    key: item.key,
    held: item.heldUntil !== undefined,
    reason: causeText(item),
    searchesKnown: item.searchesKnown,
    asksForServer: item.server !== undefined,
  };
}

function shownBody({ data }: RequestBody): string {
  const start = data.slice(0, MAX_SHOWN_BODY);
  const text = typeof start === 'string' ? start : new TextDecoder().decode(start);
  return data.length > MAX_SHOWN_BODY ? `${text}…` : text;
}
