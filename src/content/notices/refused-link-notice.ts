import { call } from '../../protocol/call';
import { openPopup } from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';
import { getMessage, reasonsOf } from '../wording';
import type { Notices } from './notices';

const NAME = 'refused-link';

/** For a link or form that is refused with no question, as in a lockdown. The click would otherwise seem lost. */
export function showRefusedLink(notices: Notices, outcome: Outcome): void {
  notices.set(NAME, {
    tone: 'blocked',
    title: getMessage('notice_refused', getMessage(`channel_${outcome.channel}`), outcome.host),
    detail: reasonsOf([outcome]),
    onAction: () => {
      notices.set(NAME, undefined);
      call(openPopup, {}).catch(() => undefined);
    },
  });
}
