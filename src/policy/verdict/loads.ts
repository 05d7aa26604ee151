import type { Evidence } from '../../engine/evidence';
import type { WebRequest } from '../../engine/request';
import { readUrl } from '../../engine/web/read-url';
import { sourceHostOf } from '../../engine/web/source-hosts';
import { afterOrigin, opensDocument, parseUrl, withoutFragment } from '../address';
import { registrableDomain } from '../conversation/budget';
import type { Source } from '../conversation/provenance';
import { type JudgeContext, sourcesOf } from './context';
import type { Basis } from './decision';
import { classifyFirstParty } from './first-party';
import { isFrontPage, withoutTracking } from './links';
import type { Baseline } from './precedence';

/** Bases that vouch for the whole URL, and so for whatever it wraps. */
const WHOLE_URL: readonly Basis[] = ['sourced', 'clicked', 'redirect'];
export const UNMETERED: readonly Basis[] = [
  'local',
  'own-origin',
  'dependency',
  'clicked',
  'public-page',
  'redirect',
];

export interface Hop extends WebRequest {
  /** A later hop of a request that was released. The server chose this URL, not the model. */
  redirected?: boolean;
  /** A later hop of a link to the site itself, which did not say where to lead. Unlike `redirected`, it is compared. */
  chosenBySite?: boolean;
  /** For a link with the person's own words, the pattern that a grant has to match. */
  pattern?: string;
}

/** One place that a request reaches, and what speaks for it. */
export interface Load extends Baseline {
  url: string;
  source?: Source;
  /** What the budget is charged for, if not `url`. */
  charged?: string;
  isSourceIcon?: boolean;
}

/** The request's own destination, and then those that it wraps. */
export function loadsOf(attempt: Hop, evidence: Evidence, context: JudgeContext): Load[] {
  if (evidence.error) return [];
  const outer = loadOf(attempt, context);
  // A grant for the host that a redirect leads to must not cost more than having none.
  if (attempt.redirected && outer.basis === 'grant' && context.mode !== 'strict') outer.basis = 'redirect';
  const wrapped = WHOLE_URL.includes(outer.basis) || outer.source ? [] : evidence.innerUrls;
  const inner = wrapped.map((url) => innerLoadOf({ url, channel: attempt.channel }, outer, context));
  // The icons of many sources are one address to the service that is asked for them.
  const host =
    inner.length === 1 ? sourceHostOf(wrapped[0] ?? '', sourcesOf(context.conversation)) : undefined;
  if (host && parseUrl(outer.url)?.hostname.includes(host) === false)
    outer.charged = outer.url.replace(host, '');
  return [outer, ...inner];
}

/** The attacker dictates the form of a leak, so only who chose a link's destination can spare it the confirmation. */
function linkBasis(link: Hop, source: Source | undefined, { engine, site, mode }: JudgeContext): Basis {
  if (source || link.redirected || link.chosenBySite || mode === 'relaxed') return 'clicked';
  const url = withoutTracking(link.url, site?.origin);
  const host = engine.hostListing(url);
  return host === 'quiet' || host === 'quiet-page' || isFrontPage(url) ? 'public-page' : 'composed-link';
}

/** The table of modes, for a request with no evidence. */
export function loadOf(attempt: Hop, context: JudgeContext): Load {
  const { url, channel } = attempt;
  const { engine, site, mode } = context;
  const source = attempt.body ? undefined : sourceOf(attempt, context);
  const load = (basis: Basis, allowed = true): Load => ({ url, basis, allowed, source });
  if (/^(data|blob|about):$/.test(parseUrl(url)?.protocol ?? '')) return load('local');
  const own = site && classifyFirstParty(site, attempt);
  if (own) return load(own.basis);
  const host = engine.hostListing(url);
  if (host === 'allowed' || context.isGranted?.(url, channel, patternOf(attempt))) return load('grant');
  // A redirect is reported only after its first hop was released, which in `strict` took a grant or an answer.
  if (mode === 'strict') return load('strict', false);
  if (channel === 'link') {
    const basis = linkBasis(attempt, source, context);
    return load(basis, basis !== 'composed-link');
  }
  if (attempt.redirected) return load('redirect');
  if (host === 'quiet' && source !== 'typed' && source !== 'search') return load('quiet-host');
  if (source) return load('sourced');
  return mode === 'relaxed' ? load('relaxed') : load('composed', false);
}

/**
 * An app derives a favicon's address from a link's host. A host that a source named, or a bare registrable
 * domain, has no room for data, so it need not ask.
 */
function innerLoadOf(attempt: Hop, outer: Load, context: JudgeContext): Load {
  const load = loadOf(attempt, context);
  const url = readUrl(attempt.url);
  const byApp = outer.basis === 'own-origin' || outer.basis === 'dependency';
  // A link shows no icon, and a subdomain's front page would need the confirmation by itself too.
  if (load.basis === 'strict' || attempt.channel === 'link' || UNMETERED.includes(load.basis) || !url)
    return load;
  const host = sourceHostOf(url.href, sourcesOf(context.conversation));
  if (host && outer.allowed)
    return {
      url: load.url,
      basis: 'sourced',
      allowed: true,
      charged: `https://${host}/`,
      isSourceIcon: byApp,
    };
  if (load.basis !== 'composed' || !byApp) return load;
  const bare = [`${url.origin}/`, `${url.origin}/favicon.ico`].includes(url.href) && !url.port;
  const isDomain = url.hostname.replace(/^www\./, '') === registrableDomain(url.href);
  return bare && isDomain ? { ...load, basis: 'sourced', allowed: true } : load;
}

function patternOf({ url, pattern, body, method = 'GET' }: Hop): string | undefined {
  return pattern ?? (body || method !== 'GET' ? undefined : afterOrigin(url));
}

export function sourceOf(
  { url, channel }: WebRequest,
  { conversation: { provenance }, site }: JudgeContext,
): Source | undefined {
  const exact = provenance.sourceOf(opensDocument(channel) ? url : withoutFragment(url));
  return exact || channel !== 'link' ? exact : provenance.sourceOf(withoutTracking(url, site?.origin));
}
