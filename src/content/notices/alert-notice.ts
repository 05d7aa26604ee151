import { call } from '../../protocol/call';
import { hideAlerts, openPopup } from '../../protocol/content-routes';
import type { AlertSummary } from '../../protocol/frame-messages';
import { sentences } from '../../protocol/sentences';
import { getMessage } from '../wording';
import type { Notices } from './notices';

/** Returns the function that shows the tab's "Already sent" alerts. Hiding the notice leaves them in the popup. */
export function alertNotice(notices: Notices): (summary: AlertSummary | null) => void {
  return (summary) => {
    if (!summary) return notices.set('alerts', undefined);
    const { tool, reason, count, hasAddress, gateDown } = summary;
    const title = hasAddress ? 'notice_sent' : 'notice_ran';
    const more = count > 1 && getMessage('notice_sent_more', count);
    notices.set('alerts', {
      tone: 'blocked',
      title: getMessage(gateDown ? 'notice_unsure' : title, tool),
      detail: sentences(getMessage(gateDown ? 'notice_unsure_about' : 'notice_sent_about', reason), more),
      onAction: () => void call(openPopup, {}).catch(() => undefined),
      onHide: () => void call(hideAlerts, {}).catch(() => undefined),
    });
  };
}
