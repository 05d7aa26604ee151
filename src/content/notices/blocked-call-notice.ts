import { call } from '../../protocol/call';
import { reviewHeldCalls, summariseBlockedCall } from '../../protocol/content-routes';
import { getMessage } from '../wording';
import type { Notices } from './notices';

const NAME = 'blocked-call';

/** Returns the function that brings up to date the notice of a call that the gate refused. The model may not mention it. */
export function blockedCallNotice(notices: Notices): () => Promise<void> {
  let hidden: string | undefined;
  return async () => {
    const blocked = await call(summariseBlockedCall, {}).catch(() => null);
    if (!blocked || blocked.key === hidden) return notices.set(NAME, undefined);
    const { key, tool, reason } = blocked;
    notices.set(NAME, {
      tone: 'blocked',
      title: getMessage('notice_call_blocked', tool),
      detail: reason
        ? getMessage('notice_call_blocked_for', reason)
        : getMessage('notice_call_blocked_about'),
      onAction: () => void call(reviewHeldCalls, {}).catch(() => undefined),
      onHide: () => {
        hidden = key;
      },
    });
  };
}
