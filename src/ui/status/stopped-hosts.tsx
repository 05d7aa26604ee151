import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { isScoredDependency } from '../../policy/verdict/first-party';
import { call } from '../../protocol/call';
import type { StoppedHost, TabStatus } from '../../protocol/overview';
import { allowStoppedHost } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Badge } from '../shared/badge';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { SecondStep } from '../shared/second-step';
import { useAction } from '../shared/use-action';
import { channelName, listed } from '../shared/words';
import { DependencyText, dependencyKey } from './dependency-text';
import { t } from './t';

const PAGE = 10;

function Host({ stopped, tabId }: { stopped: StoppedHost; tabId: number }): VNode {
  const { host, count, channels, dependencies, suspect } = stopped;
  const [confirming, setConfirming] = useState(false);
  const { run, busy, error } = useAction();
  const nameId = useId();
  const unchecked = dependencies.filter((dependency) => !isScoredDependency(dependency));
  const subject = JSON.stringify([host, channels, dependencies, suspect]);
  const guarded = { subject, disabled: busy, 'aria-describedby': nameId };
  const allow = (): Promise<void> => run(() => call(allowStoppedHost, { tabId, host }));
  return (
    <li class="stopped-host stack">
      <p id={nameId}>
        <strong>
          <Captured text={host} />
        </strong>{' '}
        <span class="small muted">{t('stopped_count', count, listed(channels.map(channelName)))}</span>{' '}
        {suspect && <Badge tone="bad">{t('stopped_suspect')}</Badge>}
      </p>
      {unchecked.length > 0 && (
        <div class="small">
          <p class="muted">{t('stopped_unchecked')}</p>
          {unchecked.map((dependency) => (
            <p key={dependencyKey(dependency)}>
              <DependencyText {...dependency} />
            </p>
          ))}
        </div>
      )}
      <div>
        <AllowButton
          {...guarded}
          small
          aria-expanded={suspect ? confirming : undefined}
          onClick={suspect ? () => setConfirming(true) : allow}
        >
          {t(suspect ? 'stopped_allow_suspect' : 'stopped_allow')}
        </AllowButton>
      </div>
      {suspect && confirming && (
        <SecondStep
          question={t('stopped_question', host)}
          warning={t('stopped_warning')}
          onCancel={() => setConfirming(false)}
        >
          <AllowButton {...guarded} look="danger" onClick={allow}>
            {t('stopped_allow_confirm')}
          </AllowButton>
        </SecondStep>
      )}
      <Failure error={error} />
    </li>
  );
}

/** The way to mend a site that protection has broken. */
export function StoppedHosts({ tab }: { tab: TabStatus }): VNode | null {
  const [limit, setLimit] = useState(PAGE);
  if (tab.stopped.length === 0) return null;
  const hidden = tab.stopped.length - limit;
  return (
    <section class="card stack">
      <h2>{t('stopped_heading')}</h2>
      <p class="small muted">{t('stopped_about')}</p>
      <ul class="plain-list stack">
        {tab.stopped.slice(0, limit).map((stopped) => (
          <Host key={stopped.host} stopped={stopped} tabId={tab.tabId} />
        ))}
      </ul>
      {hidden > 0 && (
        <Button look="quiet" small onClick={() => setLimit(limit + PAGE)}>
          {t.count('stopped_more', Math.min(hidden, PAGE))}
        </Button>
      )}
    </section>
  );
}
