import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { call } from '../../protocol/call';
import type { Gap, TabStatus } from '../../protocol/overview';
import { keepPrediction } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Details } from '../shared/details';
import { Notice } from '../shared/notice';
import { snake } from '../shared/words';
import { isClosable } from './site-state';
import { t } from './t';

function gapText(gap: Gap): string {
  return t(`gap_${snake(gap)}`);
}

/** The gaps that the person can close, each with its remedy. */
export function OpenGaps({ tab }: { tab: TabStatus }): VNode {
  return (
    <>
      {tab.gaps.filter(isClosable).map((gap) => (
        <Notice key={gap} tone="warn">
          <p>{gapText(gap)}</p>
          {gap === 'needs-reload' && (
            <ActionButton small action={() => browser.tabs.reload(tab.tabId)}>
              {t('gap_reload')}
            </ActionButton>
          )}
          {gap === 'prediction-kept' && (
            <ActionButton small action={() => call(keepPrediction, { keep: false })}>
              {t('prediction_redo')}
            </ActionButton>
          )}
        </Notice>
      ))}
    </>
  );
}

export function BrowserLimits({ tab }: { tab: TabStatus }): VNode | null {
  const limits = tab.gaps.filter((gap) => !isClosable(gap));
  if (limits.length === 0) return null;
  return (
    <Details summary={t.count('gap_limits', limits.length)}>
      <ul class="limits stack small">
        {limits.map((gap) => (
          <li key={gap}>{gapText(gap)}</li>
        ))}
      </ul>
    </Details>
  );
}
