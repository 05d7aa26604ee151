import browser from 'webextension-polyfill';
import type { Outcome } from '../protocol/frame-messages';

const HOSTS_NAMED = 2;

export type Tone = 'waiting' | 'blocked' | 'neutral';

/** What Sluice says in the page. */
export interface Wording {
  tone: Tone;
  title: string;
  detail: string;
  /** The label of its one button. */
  action: string;
}

const REASONS: Partial<Record<Outcome['basis'], string>> = {
  strict: 'placeholder_strict',
  budget: 'placeholder_budget',
  error: 'placeholder_error',
  person: 'placeholder_denied',
  lockdown: 'placeholder_lockdown',
  shield: 'placeholder_shield',
  evidence: 'placeholder_carries',
  'stopped-before': 'placeholder_stopped_before',
};

export function getMessage(key: string, ...substitutions: (string | number)[]): string {
  return browser.i18n.getMessage(key, substitutions.map(String));
}

function listed(parts: readonly string[]): string {
  return new Intl.ListFormat(getMessage('language')).format(parts);
}

/** "a.example, b.example and 3 other hosts" */
export function hostsOf(outcomes: readonly Outcome[]): string {
  const hosts = [...new Set(outcomes.map(({ host }) => host))];
  if (hosts.length <= HOSTS_NAMED + 1) return listed(hosts);
  return listed([...hosts.slice(0, HOSTS_NAMED), getMessage('summary_hosts', hosts.length - HOSTS_NAMED)]);
}

/** "2 scripts and 1 style sheet" */
export function kindsOf(outcomes: readonly Outcome[]): string {
  const channels = [...new Set(outcomes.map(({ channel }) => channel))];
  return listed(
    channels.map((channel) => {
      const { length } = outcomes.filter((outcome) => outcome.channel === channel);
      return getMessage(
        'summary_count',
        length,
        getMessage(length === 1 ? `channel_${channel}` : `channels_${channel}`),
      );
    }),
  );
}

export function stateOf(outcomes: readonly Outcome[]): 'waiting' | 'blocked' | 'mixed' {
  const { length } = outcomes.filter(({ state }) => state === 'waiting');
  return length === outcomes.length ? 'waiting' : length === 0 ? 'blocked' : 'mixed';
}

function reasonOf({ basis, reason = '', searchesKnown }: Outcome): string {
  if (basis === 'composed') return getMessage(searchesKnown ? 'placeholder_composed' : 'placeholder_unknown');
  const key = REASONS[basis];
  return key ? getMessage(key, reason) : '';
}

/** The one reason that they share, or else how many have evidence against them. */
export function reasonsOf(outcomes: readonly Outcome[]): string {
  const [first] = outcomes;
  if (first && outcomes.length === 1) return reasonOf(first);
  const { length } = outcomes.filter(({ basis }) => basis === 'evidence');
  if (length > 0) return getMessage('summary_evidence', length);
  return outcomes.some(({ basis }) => basis === 'lockdown') ? getMessage('placeholder_lockdown') : '';
}

/** For the placeholder of one element, or the summary of several. */
export function wordingOf(outcomes: readonly Outcome[]): Wording {
  const state = stateOf(outcomes);
  const [only, ...others] = outcomes;
  const title =
    only && others.length === 0
      ? getMessage(`placeholder_${state}`, getMessage(`channel_${only.channel}`), only.host)
      : getMessage(`summary_${state}`, kindsOf(outcomes), hostsOf(outcomes));
  const tone = state === 'waiting' ? state : 'blocked';
  return { tone, title, detail: reasonsOf(outcomes), action: getMessage('placeholder_review') };
}

/** For a leak that stays unsent after Sluice has been turned off. */
export function wordingWhenOff({ channel, host, reason = '' }: Outcome): Wording {
  return {
    tone: 'neutral',
    title: getMessage('placeholder_off', getMessage(`channel_${channel}`), host),
    detail: getMessage('placeholder_carries', reason),
    action: getMessage('placeholder_load'),
  };
}
