import { type Evidence, failedEvidence } from '../../engine/evidence';

/** Why a request got its verdict. */
export const BASES = [
  // It goes out.
  'local',
  'own-origin',
  'dependency',
  'grant',
  'sourced',
  'quiet-host',
  'clicked',
  'public-page',
  'redirect',
  'relaxed',
  'no-destination',
  'paused',
  'scope',
  // It waits.
  'composed',
  'composed-link',
  'strict',
  'budget',
  'exposed',
  'lost-text',
  // It waits or is refused.
  'evidence',
  'stopped-before',
  'tool-policy',
  // The person answered, now or before.
  'person',
  // It is refused.
  'lockdown',
  'timeout',
  'shield',
  'adjudicator',
  'error',
  // A server sent it, and Sluice only saw that.
  'watched',
  // Sluice saw it while the gate was not connected, so its hook may have denied it.
  'gate-down',
] as const;
export type Basis = (typeof BASES)[number];

export interface Decision extends Evidence {
  /** It only explains the verdict. */
  basis: Basis;
  /** Whether the person may let it out although it is stopped. */
  overridable: boolean;
  /** The wrapped or named URLs that have no standing of their own. */
  unvouched: string[];
  /** Set if nothing but the person's own words holds this link: the pattern that trusting its host would cover. */
  ownWordsPattern?: string;
}

export function failedDecision(cause: unknown): Decision {
  return { ...failedEvidence(cause), basis: 'error', overridable: false, unvouched: [] };
}

/** A decision that rests on no evidence. */
export function plainDecision(verdict: Decision['verdict'], basis: Basis): Decision {
  const overridable = verdict === 'ask';
  return { verdict, basis, overridable, score: 0, findings: [], views: [], innerUrls: [], unvouched: [] };
}
