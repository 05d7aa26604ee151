import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ActivityFilter } from '../../../policy/audit/activity-query';
import { t } from '../t';
import { useHash } from '../use-hash';
import './activity.css';
import { AllRecords } from './all-records';
import { Digest } from './digest';

export function ActivityView(): VNode {
  const showsAll = useHash()[1] === 'records';
  // Not in the address, since the browser's history would keep the host.
  const [filter, setFilter] = useState<ActivityFilter>({});
  useEffect(() => {
    if (!showsAll) setFilter({});
  }, [showsAll]);
  const showRecords = (chosen: ActivityFilter): void => {
    setFilter(chosen);
    location.hash = 'activity/records';
  };
  return (
    <>
      <nav class="tabs" aria-label={t('activity_tabs')}>
        <a href="#activity" aria-current={showsAll ? undefined : 'page'}>
          {t('activity_tab_summary')}
        </a>
        <a href="#activity/records" aria-current={showsAll ? 'page' : undefined}>
          {t('activity_tab_records')}
        </a>
      </nav>
      {showsAll ? <AllRecords initial={filter} /> : <Digest onShowRecords={showRecords} />}
    </>
  );
}
