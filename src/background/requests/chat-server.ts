import { originOf } from '../../policy/address';
import { lendsToManaged } from '../../policy/settings/managed';
import type { Dependency } from '../../policy/settings/site';
import type { Decision } from '../../policy/verdict/decision';
import type { AnswerMemory } from '../memory/answer-memory';
import type { PageRequest } from '../queue/entries';
import type { SettingsStore } from '../settings/settings-store';

/**
 * The origin of a stopped request, if that may be the chat's own server. A chat whose API lives on another origin
 * sends the conversation there by design, which looks just like a leak, so only the person can tell.
 */
export function possibleServer(
  { site, frameId, resume, request, carriesMessage, precedesMessage, incognito }: PageRequest,
  { overridable, basis, findings }: Decision,
  { settings, memory }: { settings: SettingsStore; memory: AnswerMemory },
): string | undefined {
  const origin = originOf(request.url);
  // Markup cannot make such a request, and a preview has a frame of its own.
  const byApp = frameId === 0 && resume === 'page' && ['fetch', 'websocket'].includes(request.channel);
  if (!origin || !byApp || !['evidence', 'composed', 'strict'].includes(basis)) return undefined;
  if (lendsToManaged(site.origin, settings.policy)) return undefined;
  if (!overridable) return undefined;
  if (memory.recall(serverHash(memory, site.origin, origin), incognito)) return undefined;
  const ticked = settings.stored.sites
    .find((each) => each.origin === site.origin)
    ?.dependencies.some((each) => each.origin === origin && each.type === 'fetch');
  // A plain read may as well be a CDN's file. An API is written to, or read with a credential.
  const usesApi = request.method !== 'GET' || findings.length > 0;
  const quotes = findings.some(({ kind }) => kind === 'conversation' || kind === 'term');
  if (ticked && usesApi && !quotes) return origin;
  const profile = settings.profileOf(site);
  const serverIsKnown = !!profile?.reader || !!profile?.origins.includes(site.origin);
  const hasServer = site.dependencies.some(({ type, path }) => type === 'websocket' && path === '/');
  // It would wait in any case, and an ordinary answer to it would not cover the message that follows.
  if (precedesMessage && findings.length === 0 && !serverIsKnown && !hasServer) return origin;
  return carriesMessage && (ticked || !serverIsKnown) ? origin : undefined;
}

/** Under this hash it is remembered that an origin is not the site's server. */
export function serverHash(memory: AnswerMemory, site: string, origin: string): string {
  return memory.hash(site, 'server', origin);
}

export function serverDependencies(origin: string): Dependency[] {
  return [
    { origin, path: '/', type: 'fetch' },
    { origin, path: '/', type: 'websocket' },
  ];
}
