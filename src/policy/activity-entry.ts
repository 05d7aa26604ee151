import type { Finding, Verdict } from '../engine/evidence';
import type { Channel } from '../engine/request';
import type { Basis } from './decision';

export type DecidedBy = 'rule' | 'grant' | 'person' | 'timeout' | 'error';

/** Every field is already redacted. */
export interface DecisionEntry {
  kind: 'decision';
  site: string;
  /** A redacted URL, or a tool's name. */
  destination: string;
  channel: Channel;
  verdict: Verdict;
  basis: Basis;
  decidedBy: DecidedBy;
  score: number;
  findings: Finding[];
  rulesHash: string;
  error?: string;
  /** Names the remembered answer and the grants that this decision made, for undoing it. */
  undoId?: string;
  /** Above one when the entry stands for a storm of requests. */
  count?: number;
}

export interface ChangeEntry {
  kind: 'change';
  site?: string;
  summary: string;
}

export type ActivityEntry = DecisionEntry | ChangeEntry;

export function decidedBy(basis: Basis): DecidedBy {
  if (basis === 'lockdown' || basis === 'paused') return 'person';
  return basis === 'grant' || basis === 'person' || basis === 'timeout' || basis === 'error' ? basis : 'rule';
}
