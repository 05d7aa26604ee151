import * as v from 'valibot';
import { type Finding, VERDICTS, type Verdict } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { ANSWERS } from '../approvals/answers';
import type { Basis } from '../verdict/decision';
import type { AuditRecord } from './audit-chain';

export const DECIDERS = ['rule', 'grant', 'person', 'timeout', 'error'] as const;
export type DecidedBy = (typeof DECIDERS)[number];

/** The question about a chat's own server shares its buttons with the others, but its answers mean more. */
export const LOGGED_ANSWERS = [...ANSWERS, 'server', 'not-server'] as const;
export type LoggedAnswer = (typeof LOGGED_ANSWERS)[number];

const MAX_TEXT = 500;
const MAX_FINDINGS = 8;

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
  /** What the person has just answered. A request that repeats an answered one has none, nor has a record of 0.2.0. */
  answer?: LoggedAnswer;
  /** Names the remembered answer and the grants that this decision made, for undoing it. */
  undoId?: string;
  /** Above one when the entry stands for a storm of requests. */
  count?: number;
}

export interface ChangeEntry {
  kind: 'change';
  site?: string;
  summary: string;
  /** The rules in force after the change. */
  rulesHash?: string;
  /** The `undoId` of the answer that this change took back. */
  undid?: string;
}

export type ActivityEntry = DecisionEntry | ChangeEntry;
export type ActivityRecord = AuditRecord<ActivityEntry>;

const ReadableSchema = v.object({
  at: v.pipe(v.string(), v.isoTimestamp()),
  entry: v.variant('kind', [
    v.object({ kind: v.literal('change'), summary: v.string() }),
    v.object({
      kind: v.literal('decision'),
      destination: v.string(),
      channel: v.string(),
      verdict: v.picklist(VERDICTS),
      basis: v.string(),
      score: v.number(),
      findings: v.array(v.object({ rule: v.string(), reason: v.string() })),
    }),
  ]),
});

/** One damaged record must not take the view of all the others with it. A signed export still holds it. */
export function isReadable(record: ActivityRecord | undefined): record is ActivityRecord {
  return v.is(ReadableSchema, record);
}

export function decidedBy(basis: Basis): DecidedBy {
  if (basis === 'lockdown' || basis === 'paused') return 'person';
  if (basis === 'scope') return 'grant';
  return basis === 'grant' || basis === 'person' || basis === 'timeout' || basis === 'error' ? basis : 'rule';
}

/**
 * A copy of limited size with the known fields only. A decision that was spread into an entry brings its
 * unredacted views along, and those must not reach the disk. The fields are in alphabetical order, so that
 * `JSON.stringify` gives the canonical form.
 */
export function boundedEntry(entry: ActivityEntry): ActivityEntry {
  if (entry.kind === 'change') {
    const { site, summary, rulesHash, undid } = entry;
    return { kind: 'change', rulesHash, site: site && cut(site), summary: cut(summary), undid };
  }
  return {
    answer: entry.answer,
    basis: entry.basis,
    channel: entry.channel,
    count: entry.count,
    decidedBy: entry.decidedBy,
    destination: cut(entry.destination),
    error: entry.error && cut(entry.error),
    findings: entry.findings.slice(0, MAX_FINDINGS).map((finding) => ({
      decodings: [...finding.decodings],
      excerpt: cut(finding.excerpt),
      kind: finding.kind,
      place: cut(finding.place),
      reason: cut(finding.storedReason ?? finding.reason),
      rule: finding.rule,
      score: finding.score,
    })),
    kind: entry.kind,
    rulesHash: entry.rulesHash,
    score: entry.score,
    site: cut(entry.site),
    undoId: entry.undoId,
    verdict: entry.verdict,
  };
}

function cut(text: string): string {
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}…` : text;
}
