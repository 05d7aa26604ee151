import type { DecisionEntry } from '../../policy/audit/activity-entry';
import { hostOfDestination } from '../../policy/audit/activity-query';
import { englishMessage } from './english-message';

/** As much of an answer's record as the record of its undoing repeats. */
export type AnswerRecord = Pick<DecisionEntry, 'site' | 'destination' | 'answer'>;

/** Names the host as the log does, since the whole of it may hold private data. */
export function undoSummary({ answer, destination }: AnswerRecord): string {
  const host = hostOfDestination(destination);
  if (!answer) return englishMessage('change_undid_unknown', host);
  const label = englishMessage(`activity_answer_${answer.replaceAll('-', '_')}`);
  return englishMessage('change_undid', [label, host]);
}
