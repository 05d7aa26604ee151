import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { setLockdown } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Button } from '../shared/button';
import { Failure } from '../shared/failure';
import { Logo } from '../shared/logo';
import { useSetting } from '../shared/use-setting';
import { SwitchNotice } from '../status/switch-notice';
import { PauseChoices } from './pause-choices';
import { t } from './t';

async function openSettings(): Promise<void> {
  await browser.runtime.openOptionsPage();
  // Firefox would leave the toolbar popup open, on top of the settings.
  if (!(await browser.tabs.getCurrent())) window.close();
}

/** Holds the two switches that act on every site, so that no flood of items can push them out of reach. */
export function Header({ overview }: { overview?: Overview }): VNode {
  const [choosingPause, setChoosingPause] = useState(false);
  const lockdown = useSetting(overview?.lockdown ?? false, (on) => call(setLockdown, { on }));
  const canPause = overview && !overview.lockdown && overview.pausedUntil === undefined;
  return (
    <header class="stack popup-head">
      <div class="popup-bar">
        <Logo size={22} />
        <h1>{t('extension_name')}</h1>
        {overview && (
          <>
            <label class="tick" title={t('lockdown_about')}>
              <input
                class="switch"
                type="checkbox"
                role="switch"
                checked={lockdown.shown}
                aria-checked={lockdown.shown}
                onChange={() => lockdown.set(!lockdown.shown)}
              />
              {t('lockdown_switch')}
            </label>
            <Button
              look="quiet"
              disabled={!canPause}
              aria-expanded={canPause && choosingPause}
              onClick={() => setChoosingPause(!choosingPause)}
            >
              {t('pause_open')}
            </Button>
          </>
        )}
        <ActionButton look="quiet" action={openSettings}>
          {t('popup_settings')}
        </ActionButton>
      </div>
      <Failure error={lockdown.error} />
      {overview && <SwitchNotice overview={overview} />}
      {canPause && choosingPause && (
        <PauseChoices
          forbidden={overview.restrictions.forbidOverrides}
          onPaused={() => setChoosingPause(false)}
        />
      )}
    </header>
  );
}
