import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import {
  type ActivityFilter,
  isUnfiltered,
  searchesMaskedPart,
  seqsOf,
} from '../../../policy/audit/activity-query';
import { findActivity, summariseActivity } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { useLive } from '../../shared/use-live';
import { Chip } from '../parts';
import { t } from '../t';
import { useSettled } from '../use-settled';
import { Chart, Destinations } from './charts';
import { Filters } from './filters';
import { LogExport } from './log-export';
import { RecordDetails } from './record-details';
import { RecordList } from './record-list';

const REFRESH_MS = 1000;

export function AllRecords({ initial }: { initial: ActivityFilter }): VNode {
  const [typed, setTyped] = useState(initial);
  const search = useSettled(typed.search);
  const filter = { ...typed, search };
  const found = useLive(findActivity, filter, REFRESH_MS);
  const summary = useLive(summariseActivity, filter, REFRESH_MS);
  const all = useMemo(() => seqsOf(found.value ?? []), [found.value]);

  const [chosen, setChosen] = useState<number>();
  // While the person reads further down, new records wait, so that no row moves under the pointer.
  const [heldAt, setHeldAt] = useState<number>();
  const [epoch, setEpoch] = useState(0);
  const seqs = useMemo(
    () => (heldAt === undefined ? all : all.filter((seq) => seq <= heldAt)),
    [all, heldAt],
  );
  const toTop = (): void => {
    setHeldAt(undefined);
    setEpoch(epoch + 1);
  };
  const change = (next: ActivityFilter): void => {
    setTyped(next);
    setChosen(undefined);
    toTop();
  };

  return (
    <>
      <p class="muted prose">{t('activity_about')}</p>
      <Filters filter={typed} sites={summary.value?.sites ?? []} onChange={change} />
      <Failure error={found.error ?? summary.error} />
      {search?.trim() && found.value && !found.stale && (all.length === 0 || searchesMaskedPart(search)) && (
        <Notice tone="info">{t(all.length === 0 ? 'activity_masked_none' : 'activity_masked_found')}</Notice>
      )}
      <div class="activity-columns">
        <Chart summary={summary.value} />
        <Destinations summary={summary.value} onChoose={(host) => change({ ...typed, host })} />
        <section class="card records" aria-label={t('activity_records')} aria-busy={found.stale}>
          <div class="row records-head">
            <h2 aria-live={isUnfiltered(typed) ? 'off' : 'polite'}>
              {found.value ? t.count('activity_count', all.length) : t('options_loading')}
            </h2>
            {typed.host && (
              <ul class="plain-list">
                <Chip
                  text={typed.host}
                  removeLabel={t('button_remove')}
                  onRemove={() => change({ ...typed, host: undefined })}
                />
              </ul>
            )}
            {all.length > seqs.length && (
              <Button small look="quiet" onClick={toTop}>
                {t.count('activity_newer', all.length - seqs.length)}
              </Button>
            )}
            {!isUnfiltered(typed) && (
              <Button small look="quiet" onClick={() => change({})}>
                {t('activity_reset')}
              </Button>
            )}
          </div>
          {seqs.length > 0 ? (
            <RecordList
              key={epoch}
              seqs={seqs}
              chosen={chosen}
              onChoose={setChosen}
              onScrolled={(away) => setHeldAt(away ? (heldAt ?? all[0]) : undefined)}
            />
          ) : (
            <p class="record-list muted no-records">
              {found.value && t(isUnfiltered(filter) ? 'activity_none' : 'activity_none_found')}
            </p>
          )}
        </section>
        <RecordDetails seq={chosen} />
      </div>
      <LogExport filter={typed} />
    </>
  );
}
