import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { GivenAnswer } from '../../../policy/audit/activity-news';
import { listAnswersInForce, undoLoggedAnswer } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { useLive } from '../../shared/use-live';
import { snake } from '../../shared/words';
import { useOptions } from '../options-context';
import { type Result, undoResult } from '../rules/effect-sentences';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

/** An older record tells only whether the request went out. */
export function answerLabel({ answer, verdict }: Pick<GivenAnswer, 'answer' | 'verdict'>): string {
  if (answer) return t(`activity_answer_${snake(answer)}`);
  return t(verdict === 'allow' ? 'activity_answer_allow' : 'activity_answer_block');
}

export function useAnswersInForce(): ReadonlySet<string> | undefined {
  const { value } = useLive(listAnswersInForce, {});
  return useMemo(() => value && new Set(value), [value]);
}

interface UndoProps {
  given: GivenAnswer & { site: string };
  inForce: ReadonlySet<string> | undefined;
  undone?: boolean;
  describedBy?: string;
}

/** Offers to undo an answer while it is in force, and then says what that has changed. */
export function UndoAnswer({ given, inForce, undone, describedBy }: UndoProps): VNode | null {
  const { send } = useOptions();
  const action = useAttempt<Result>();
  const { undoId, site, destination, channel, answer } = given;
  if (!undoId || !inForce) return null;
  if (action.result) return <Notice {...action.result} />;
  // Before answers were named in records, nothing tied a dependency to the answer that added it.
  const ended = answer ? 'activity_answer_ended' : 'activity_answer_untraced';
  if (!inForce.has(undoId) && !action.busy)
    return <span class="muted">{t(undone ? 'activity_answer_undone' : ended)}</span>;
  const undo = (): Promise<Result> =>
    send(undoLoggedAnswer, { undoId, site, destination, channel, answer }).then(undoResult);
  return (
    <div>
      <Button small aria-describedby={describedBy} onClick={() => action.busy || action.run(undo)}>
        {t('activity_undo')}
      </Button>
      <Failure error={action.error} />
    </div>
  );
}
