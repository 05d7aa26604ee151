import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { Problem } from '../../protocol/overview';
import { translated } from '../../protocol/phrases';
import { ActionButton } from '../shared/action-button';
import { Notice } from '../shared/notice';
import type { OverviewState } from '../shared/use-overview';
import { t } from './t';

async function requestAccess(): Promise<void> {
  const origins = browser.runtime.getManifest().host_permissions;
  if (!(await browser.permissions.request({ origins }))) throw new Error(t('problem_grant_refused'));
}

function ProblemNotice({ code, detail }: Problem): VNode {
  return (
    <Notice tone="bad" title={t(`problem_${code}`)} text={translated('status', detail)}>
      <p>{t('problem_consequence')}</p>
      {code === 'permission' && (
        <ActionButton look="primary" action={requestAccess}>
          {t('problem_grant')}
        </ActionButton>
      )}
      {(code === 'start' || code === 'floor') && (
        <ActionButton action={async () => browser.runtime.reload()}>{t('problem_restart')}</ActionButton>
      )}
    </Notice>
  );
}

/** Whatever keeps Sluice from working, a background that does not answer included. */
export function Problems({ overview, error }: OverviewState): VNode {
  const problems: Problem[] = error ? [{ code: 'start', detail: error }] : (overview?.problems ?? []);
  return (
    <>
      {problems.map((problem) => (
        <ProblemNotice key={`${problem.code} ${problem.detail}`} {...problem} />
      ))}
    </>
  );
}
