import type { FindingKind } from '../../engine/evidence';
import type { ActivityEntry, DecisionEntry } from './activity-entry';

/** These show that data was on its way. A blocked host or a passed limit does not. */
const LEAK_KINDS: readonly FindingKind[] = [
  'secret',
  'personal',
  'term',
  'conversation',
  'shape',
  'set',
  'tool',
];

/** What an answer's record holds that is needed to show it and to undo it. */
export type GivenAnswer = Pick<DecisionEntry, 'answer' | 'undoId' | 'verdict' | 'destination' | 'channel'>;

/**
 * What a record tells the person. `unsure` is a server's call with weak evidence, or of unknown fate. `reasons` is empty unless the
 * request showed signs of a leak.
 */
export type News =
  | { type: 'stopped' | 'out' | 'unsure' | 'asked' | 'unanswered'; reasons: string[] }
  | { type: 'answered'; reasons: string[]; given: GivenAnswer }
  | { type: 'undone'; undoId: string };

/** Undefined for the routine: what loaded as it should, and what only repeats an answered request. */
export function newsOf(entry: ActivityEntry): News | undefined {
  if (entry.kind === 'change') return entry.undid ? { type: 'undone', undoId: entry.undid } : undefined;
  const { answer, undoId, verdict, destination, channel, basis, findings } = entry;
  const reasons = findings.filter(({ kind }) => LEAK_KINDS.includes(kind)).map(({ reason }) => reason);
  const isLeak = verdict !== 'allow' && reasons.length > 0;
  if (basis === 'watched' || basis === 'gate-down') {
    const isSure = basis === 'watched' && verdict === 'block';
    // Such as a read of `.env`, whose destination is only the tool's name.
    const staysOnServer =
      verdict === 'ask' && !destination.includes(' ') && findings.every(({ kind }) => kind === 'tool');
    return isLeak && !staysOnServer ? { type: isSure ? 'out' : 'unsure', reasons } : undefined;
  }
  if (answer || undoId || (basis === 'person' && channel === 'tool'))
    return { type: 'answered', reasons, given: { answer, undoId, verdict, destination, channel } };
  if (verdict === 'ask') return { type: 'asked', reasons };
  // A gated call has one record, written at its end, so this is all that tells of its question.
  if (basis === 'timeout') return channel === 'tool' ? { type: 'unanswered', reasons } : undefined;
  return isLeak && basis !== 'person' ? { type: 'stopped', reasons } : undefined;
}
