import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Site } from '../../policy/settings/site';
import { call } from '../../protocol/call';
import { updateSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Failure } from '../shared/failure';
import { Checkbox } from '../shared/fields';
import { useSetting } from '../shared/use-setting';
import { t } from './t';

interface WebRtcSwitchProps {
  site: Site;
  tabId: number;
  disabled: boolean;
}

export function WebRtcSwitch({ site, tabId, disabled }: WebRtcSwitchProps): VNode {
  const [inPage, setInPage] = useState(site.allowWebRtc);
  const { shown, set, error } = useSetting(site.allowWebRtc, (allowWebRtc) =>
    call(updateSite, { origin: site.origin, allowWebRtc }),
  );
  const reload = async (): Promise<void> => {
    await browser.tabs.reload(tabId);
    setInPage(site.allowWebRtc);
  };
  return (
    <div>
      <Checkbox label={t('site_webrtc')} checked={shown} disabled={disabled} onChange={set} />
      {inPage !== site.allowWebRtc && (
        <div class="beside">
          <p class="small muted" role="status">
            {t('site_webrtc_reload')}
          </p>
          <ActionButton small action={reload}>
            {t('gap_reload')}
          </ActionButton>
        </div>
      )}
      <Failure error={error} />
    </div>
  );
}
