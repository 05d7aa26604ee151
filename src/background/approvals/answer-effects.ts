import { parseUrl } from '../../policy/address';
import type { Answer } from '../../policy/approvals/pending-item';
import { GRANT_MS, type Grant } from '../../policy/settings/grant';
import { serverHash } from '../requests/chat-server';
import type { AnswerMemory, Remembered } from './answer-memory';
import type { Entry } from './entries';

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
  const { site, channel, grantOrigins, incognito, server } = entry.item;
  const grant = (origin: string, more?: Partial<Grant>): Grant =>
    newGrant(undoId, { site, origin, channel, ...more });
  if (server) return [];
  if (answer === 'always') return grantOrigins.map((origin) => grant(origin));
  if (answer === 'own-words')
    return grantOrigins.slice(0, 1).map((origin) => grant(origin, { ownWords: true }));
  if (
    answer !== 'once' ||
    incognito ||
    entry.kind === 'call' ||
    (channel !== 'navigation' && channel !== 'form')
  )
    return [];
  // Sign-in addresses differ in their query each time, so they are remembered by path, as are those inside them.
  return [entry.request.url, ...entry.unvouched].flatMap((each) => {
    const url = parseUrl(each);
    return url && grantOrigins.includes(url.origin)
      ? [grant(url.origin, { pathHash: memory.hash(url.pathname) })]
      : [];
  });
}

/** What is remembered of an answer for the very same request, and under which hash. */
export function memoryFor(
  entry: Entry,
  answer: Answer,
  undoId: string,
  memory: AnswerMemory,
): [hash: string, Remembered] | undefined {
  if (entry.kind === 'call') return undefined;
  const { item, request, hasPayload, hash } = entry;
  const { site, server, channel, findings } = item;
  const lasting = { site, undoId, expiresAt: Date.now() + GRANT_MS };
  const isHeld = item.heldUntil !== undefined;
  if (server)
    return answer === 'block'
      ? [serverHash(memory, site, server), { ...lasting, verdict: answer }]
      : undefined;
  if (answer === 'block') return isHeld ? undefined : [hash, { ...lasting, verdict: answer }];
  const seen = findings.map(({ rule }) => memory.hash(rule));
  if (answer !== 'override' && !hasPayload && request.method === 'GET')
    return [hash, { ...lasting, verdict: 'allow', seen }];
  // A script's request has failed already, so the answer is kept until the page repeats it.
  const hasFailed = !isHeld && (channel === 'fetch' || channel === 'websocket');
  const verdict = answer === 'override' ? answer : 'allow';
  return hasFailed
    ? [hash, { site, undoId, verdict, seen, singleUse: true, expiresAt: Date.now() + REPEAT_MS }]
    : undefined;
}
