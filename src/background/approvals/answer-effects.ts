import { originOf } from '../../policy/address';
import { ANSWER_RULES, type Answer } from '../../policy/approvals/answers';
import { GRANT_MS, type Grant } from '../../policy/settings/grant';
import type { AnswerMemory, Remembered } from '../memory/answer-memory';
import type { Entry } from '../queue/entries';
import { NAVIGATIONS } from '../queue/entry-of';
import { serverHash } from '../requests/chat-server';
import type { Verdicts } from '../requests/verdicts';

/** Long enough for the person to repeat the action whose request has failed already. */
const REPEAT_MS = 5 * 60_000;

export function newGrant(undoId: string, scope: Omit<Grant, 'id' | 'expiresAt'>): Grant {
  return { ...scope, id: `${undoId}/${crypto.randomUUID()}`, expiresAt: Date.now() + GRANT_MS };
}

/** The answer that made a grant. */
export function undoIdOf({ id }: Grant): string {
  return id.split('/')[0] ?? id;
}

/** The grants that an answer makes. */
export function grantsFor(entry: Entry, answer: Answer, undoId: string, memory: AnswerMemory): Grant[] {
  const { site, channel, grantOrigins, server } = entry.item;
  const { grants } = ANSWER_RULES[answer];
  if (grants === 'origins' && !server)
    return grantOrigins.map((origin) => newGrant(undoId, { site, origin, channel }));
  if (grants !== 'own-words' || entry.kind === 'call' || entry.ownWordsPattern === undefined) return [];
  const pathHash = memory.hash(entry.ownWordsPattern);
  return grantOrigins
    .slice(0, 1)
    .map((origin) => newGrant(undoId, { site, origin, channel, pathHash, ownWords: true }));
}

/** What is remembered of an answer for the very same request, and under which hashes. */
export function memoriesFor(
  entry: Entry,
  answer: Answer,
  undoId: string,
  { memory, verdicts }: { memory: AnswerMemory; verdicts: Verdicts },
): [hash: string, Remembered][] {
  const { remembers } = ANSWER_RULES[answer];
  if (entry.kind === 'call' || !remembers) return [];
  const { item, request, hasPayload, hash } = entry;
  const { site, server, channel, findings } = item;
  const lasting = { site, undoId, expiresAt: Date.now() + GRANT_MS };
  const isHeld = item.heldUntil !== undefined;
  if (remembers === 'denial') {
    if (server) return [[serverHash(memory, site, server), { ...lasting, verdict: 'block' }]];
    return isHeld ? [] : [[hash, { ...lasting, verdict: 'block' }]];
  }
  if (server) return [];
  const seen = findings.map(({ rule }) => memory.hash(rule));
  const isRepeatable = remembers === 'request' && !hasPayload && request.method === 'GET';
  const verdict = remembers === 'one-use' ? 'override' : 'allow';
  const kept: Remembered = isRepeatable
    ? { ...lasting, verdict, seen }
    : { site, undoId, verdict, seen, singleUse: true, expiresAt: Date.now() + REPEAT_MS };
  // A script's request has failed already, so the answer is kept until the page repeats it.
  const hasFailed = !isHeld && (channel === 'fetch' || channel === 'websocket');
  // The site's redirector leads to the URL inside it, which is the one that the person was shown.
  const hops = NAVIGATIONS.includes(channel) && originOf(request.url) === site ? entry.unvouched : [];
  return [
    ...(isRepeatable || hasFailed ? [hash] : []),
    ...hops.map((url) => verdicts.hashOf(site, { url, channel })),
  ].map((each) => [each, kept]);
}
