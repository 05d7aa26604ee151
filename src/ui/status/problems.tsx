import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { Problem } from '../../protocol/overview';
import { translated } from '../../protocol/phrases';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { Notice } from '../shared/notice';
import { useAction } from '../shared/use-action';
import type { OverviewState } from '../shared/use-overview';
import { t } from './t';

async function requestAccess(): Promise<void> {
  const origins = browser.runtime.getManifest().host_permissions;
  if (!(await browser.permissions.request({ origins }))) throw new Error(t('problem_grant_refused'));
}

function ProblemNotice({ code, detail }: Problem): VNode {
  const { run, error } = useAction();
  return (
    <Notice tone="bad" title={t(`problem_${code}`)}>
      <p>
        <Captured text={translated('status', detail)} />
      </p>
      <p>{t('problem_consequence')}</p>
      {code === 'permission' && (
        <div class="row">
          <Button look="primary" onClick={() => run(requestAccess)}>
            {t('problem_grant')}
          </Button>
        </div>
      )}
      {(code === 'start' || code === 'floor') && (
        <div class="row">
          <Button onClick={() => browser.runtime.reload()}>{t('problem_restart')}</Button>
        </div>
      )}
      <Failure error={error} />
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
