import type { VNode } from 'preact';
import { CSV_HEADER, csvLine } from '../../../policy/audit/activity-csv';
import { type ActivityFilter, seqsOf } from '../../../policy/audit/activity-query';
import { call } from '../../../protocol/call';
import {
  beginLogExport,
  continueLogExport,
  findActivity,
  getLogInfo,
  getRecords,
  MAX_RECORDS_AT_ONCE,
} from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { useLive } from '../../shared/use-live';
import { download } from '../download';
import { Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

const RARELY_MS = 10_000;

async function exportSigned(): Promise<void> {
  const first = await call(beginLogExport, {});
  const parts = [first.text];
  for (let { rest } = first; rest; ) {
    const part = await call(continueLogExport, rest);
    parts.push(part.text);
    rest = part.rest;
  }
  download('activity', 'jsonl', [...parts, first.seal]);
}

async function exportCsv(filter: ActivityFilter): Promise<void> {
  const seqs = seqsOf(await call(findActivity, filter)).reverse();
  const parts = [CSV_HEADER];
  for (let done = 0; done < seqs.length; done += MAX_RECORDS_AT_ONCE) {
    const records = await call(getRecords, { seqs: seqs.slice(done, done + MAX_RECORDS_AT_ONCE) });
    parts.push(records.map(csvLine).join(''));
  }
  download('activity', 'csv', parts);
}

export function LogExport({ filter }: { filter: ActivityFilter }): VNode {
  const { value: info } = useLive(getLogInfo, {}, RARELY_MS);
  const action = useAttempt();
  return (
    <Section title={t('activity_export')} about={t('activity_export_about')}>
      <div class="row">
        <Button onClick={() => action.busy || action.run(exportSigned)}>{t('activity_export_signed')}</Button>
        <Button onClick={() => action.busy || action.run(() => exportCsv(filter))}>
          {t('activity_export_csv')}
        </Button>
        <p role="status" class="muted">
          {action.busy && t('activity_export_busy')}
        </p>
      </div>
      <Failure error={action.error} />
      <dl class="facts">
        <dt>{t('activity_fingerprint')}</dt>
        <dd>
          <code class="fingerprint">{info?.fingerprint}</code>
        </dd>
      </dl>
    </Section>
  );
}
