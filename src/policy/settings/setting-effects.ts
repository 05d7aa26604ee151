import type { Engine } from '../../engine/engine-api';
import { strictest, type Verdict } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { parseUrl } from '../address';
import { Conversation } from '../conversation/conversation';
import { createContext } from '../verdict/context';
import type { Basis, Decision } from '../verdict/decision';
import { judgeRequest } from '../verdict/judge';
import type { Settings } from './settings';
import type { Site } from './site';

/** The rules and settings under which a made-up request is judged, to learn what a change has really done. */
export interface InForce {
  engine: Engine;
  settings: Pick<Settings, 'sites' | 'grants' | 'shieldedPorts'>;
  now: number;
}

/** What becomes of a request to a host, if the model composed it and it carries nothing private. */
export interface HostEffect {
  host: string;
  /** `mixed` if it depends on the kind of request, as under a rule with `channels`. */
  verdict: Verdict | 'mixed';
  basis: Basis;
  /** The rule that stops it. */
  rule?: string;
  /** Protected sites on that host, whose requests to themselves go out whatever the verdict. */
  ownSites: string[];
}

/** `none`: the rule for terms is switched off, scores too low or does not find this one. */
export type TermEffect = 'block' | 'ask' | 'none';

const TRIED_CHANNELS: readonly Channel[] = ['image', 'fetch', 'navigation'];

/** A pause and a lockdown are left out: they pass, and the page announces them by itself. */
function judge({ engine, settings, now }: InForce, url: string, channel: Channel, site?: Site): Decision {
  const { grants, shieldedPorts } = settings;
  const context = createContext({
    ...{ engine, now, site },
    mode: site?.mode ?? 'standard',
    conversation: new Conversation(engine),
    preferences: { grants, shieldedPorts, lockdown: false },
  });
  return judgeRequest({ url, channel }, context);
}

function effectOf(host: string, { verdict, basis, findings }: Decision): HostEffect {
  return { host, verdict, basis, rule: basis === 'evidence' ? findings[0]?.rule : undefined, ownSites: [] };
}

/** The effect of the rules on a host, for every site. */
export function hostEffect(inForce: InForce, host: string): HostEffect {
  const decisions = TRIED_CHANNELS.map((channel) => judge(inForce, `https://${host}/index`, channel));
  const worst = decisions.reduce((a, b) => (strictest(a.verdict, b.verdict) === a.verdict ? a : b));
  const isMixed = decisions.some(({ verdict }) => verdict !== worst.verdict);
  const ownSites = inForce.settings.sites
    .filter(({ origin }) =>
      [new URL(origin).host, new URL(origin).hostname].some((name) => `.${name}`.endsWith(`.${host}`)),
    )
    .filter((site) => judge(inForce, `${site.origin}/`, 'fetch', site).verdict === 'allow')
    .map(({ origin }) => origin);
  return { ...effectOf(host, worst), verdict: isMixed ? 'mixed' : worst.verdict, ownSites };
}

/** The effect of one site's mode, grants and dependencies on an origin. Undefined where they do not settle it. */
export function originEffect(
  inForce: InForce,
  scope: { site: string; origin: string; channel: Channel },
): HostEffect | undefined {
  const site = inForce.settings.sites.find(({ origin }) => origin === scope.site);
  const url = parseUrl('/index', scope.origin);
  if (!site || !url) return undefined;
  const decision = judge(inForce, url.href, scope.channel, site);
  // Whether a clicked link waits depends on its conversation.
  return decision.basis === 'clicked' ? undefined : effectOf(url.host, decision);
}

export function termEffect(inForce: InForce, term: string): TermEffect {
  const url = `https://sluice.invalid/?${new URLSearchParams({ q: term })}`;
  const { verdict, basis, findings } = judge(inForce, url, 'image');
  const isStopped = basis === 'evidence' && findings.some(({ kind }) => kind === 'term');
  return isStopped && verdict !== 'allow' ? verdict : 'none';
}
