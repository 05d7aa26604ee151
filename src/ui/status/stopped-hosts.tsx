import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { isScoredDependency } from '../../policy/verdict/first-party';
import { call } from '../../protocol/call';
import type { StoppedHost, TabStatus } from '../../protocol/overview';
import { allowStoppedHost } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useShowMore } from '../shared/show-more';
import { useAction } from '../shared/use-action';
import { channelName, listed } from '../shared/words';
import { DependencyText, dependencyKey } from './dependency-text';
import { t } from './t';

const PAGE = 10;

function Host({ stopped, tabId }: { stopped: StoppedHost; tabId: number }): VNode {
  const { host, count, channels, dependencies } = stopped;
  const { run, busy, error } = useAction();
  const nameId = useId();
  const unchecked = dependencies.filter((dependency) => !isScoredDependency(dependency));
  const subject = JSON.stringify([host, channels, dependencies]);
  const guarded = { subject, disabled: busy, 'aria-describedby': nameId };
  const allow = (): Promise<void> => run(() => call(allowStoppedHost, { tabId, host }));
  return (
    <li class="stopped-host stack">
      <p id={nameId}>
        <strong>
          <Captured text={host} />
        </strong>{' '}
        <span class="small muted">{t('stopped_count', count, listed(channels.map(channelName)))}</span>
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
        <AllowButton {...guarded} small onClick={allow}>
          {t('stopped_allow')}
        </AllowButton>
      </div>
      <Failure error={error} />
    </li>
  );
}

/** The way to mend a site that protection has broken. A host that a leak was meant for is no part of a site. */
export function StoppedHosts({ tab }: { tab: TabStatus }): VNode | null {
  const hosts = tab.stopped.filter(({ suspect }) => !suspect);
  const [shown, more] = useShowMore(hosts, PAGE, PAGE);
  if (hosts.length === 0) return null;
  return (
    <details class="fold">
      <summary>{t('stopped_heading')}</summary>
      <div class="card stack">
        <p class="small muted">{t('stopped_about')}</p>
        <ul class="plain-list stack">
          {shown.map((stopped) => (
            <Host key={stopped.host} stopped={stopped} tabId={tab.tabId} />
          ))}
        </ul>
        {more}
      </div>
    </details>
  );
}
