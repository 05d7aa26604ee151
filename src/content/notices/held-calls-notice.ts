import { call } from '../../protocol/call';
import { clockText } from '../../protocol/clock-text';
import { reviewHeldCalls, summariseHeldCalls } from '../../protocol/content-routes';
import { getMessage } from '../wording';
import type { Notices } from './notices';

const NAME = 'held-calls';

/**
 * Returns the function that brings the notice of the gate's held calls up to date. Each tick of its clock asks the
 * background again, since one that was stopped has lost its calls and cannot say so.
 */
export function heldCallsNotice(notices: Notices): () => Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latest = 0;
  let hiddenUntil: number | undefined;
  const refresh = async (): Promise<void> => {
    clearTimeout(timer);
    const turn = ++latest;
    const summary = await call(summariseHeldCalls, {}).catch(() => null);
    if (turn !== latest) return;
    if (!summary || summary.until === hiddenUntil) return notices.set(NAME, undefined);
    const { count, until } = summary;
    const left = Math.max(until - Date.now(), 0);
    timer = setTimeout(refresh, left % 1000 || 1000);
    notices.set(NAME, {
      tone: 'waiting',
      title: count > 1 ? getMessage('notice_calls', count) : getMessage('notice_call'),
      detail: getMessage('notice_call_about'),
      clock: getMessage('notice_time_left', clockText(Math.ceil(left / 1000))),
      onAction: () => void call(reviewHeldCalls, {}).catch(() => undefined),
      onHide: () => {
        hiddenUntil = until;
      },
    });
  };
  return refresh;
}
