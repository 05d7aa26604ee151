import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ActivityRecord } from '../../../policy/audit/activity-entry';
import { reasonText, translated } from '../../../protocol/phrases';
import { Captured } from '../../shared/captured';
import { capitalised, channelName, siteName } from '../../shared/words';
import { t } from '../t';
import { deciderOf, OutcomeBadge } from './outcome-badge';
import { answerLabel } from './undo-answer';
import { useRecords } from './use-records';

/** In rem, so that rows grow with the browser's font size. */
const ROW_REM = 3.25;
const VISIBLE_ROWS = 10;
const DRAWN_BEYOND = 10;
const READ_BEYOND = 60;
/** Firefox ignores heights above about 17 million pixels. */
const MAX_HEIGHT_PX = 15_000_000;

const DAY = new Intl.DateTimeFormat([], { month: 'short', day: 'numeric' });
const TIME = new Intl.DateTimeFormat([], { timeStyle: 'medium' });

interface ListProps {
  seqs: readonly number[];
  chosen?: number;
  onChoose: (seq: number) => void;
  /** `away` is false at the very top. */
  onScrolled: (away: boolean) => void;
}

/** Only the rows in and near the viewport exist, however long the log is. */
export function RecordList({ seqs, chosen, onChoose, onScrolled }: ListProps): VNode {
  const [remPx] = useState(() => Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
  const rowPx = Math.min(ROW_REM * remPx, Math.floor(MAX_HEIGHT_PX / seqs.length));
  const list = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const around = (beyond: number): number[] =>
    seqs.slice(Math.max(0, top - beyond), top + VISIBLE_ROWS + beyond);
  const records = useRecords(around(READ_BEYOND));
  const drawn = around(DRAWN_BEYOND);
  const first = Math.max(0, top - DRAWN_BEYOND);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = chosen === undefined ? -1 : seqs.indexOf(chosen);
    const target = {
      ArrowDown: at < 0 ? top : at + 1,
      ArrowUp: at < 0 ? top : at - 1,
      PageDown: at + VISIBLE_ROWS,
      PageUp: at - VISIBLE_ROWS,
      Home: 0,
      End: seqs.length,
    }[event.key];
    if (target === undefined || !list.current) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(target, seqs.length - 1));
    const { scrollTop, clientHeight } = list.current;
    list.current.scrollTop = Math.min(index * rowPx, Math.max(scrollTop, (index + 1) * rowPx - clientHeight));
    onChoose(seqs[index] as number);
  };

  return (
    <div
      ref={list}
      class="record-list"
      role="listbox"
      tabIndex={0}
      aria-label={t('activity_records')}
      aria-activedescendant={chosen !== undefined && drawn.includes(chosen) ? `record-${chosen}` : undefined}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop } }) => {
        setTop(Math.floor(scrollTop / rowPx));
        onScrolled(scrollTop > 0);
      }}
    >
      <div style={{ height: `${seqs.length * rowPx}px`, paddingTop: `${first * rowPx}px` }}>
        {drawn.map((seq, offset) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
          <div
            key={seq}
            id={`record-${seq}`}
            class="record"
            role="option"
            aria-selected={seq === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={seqs.length}
            style={{ height: `${rowPx}px` }}
            onClick={() => onChoose(seq)}
          >
            <Row record={records.get(seq)} />
          </div>
        ))}
      </div>
    </div>
  );
}

function Row({ record }: { record?: ActivityRecord | null }): VNode {
  if (!record)
    return <span class="muted gap">{t(record === null ? 'activity_gone' : 'options_loading')}</span>;
  const { entry } = record;
  const at = new Date(record.at);
  const decision = entry.kind === 'decision' ? entry : undefined;
  const particulars = [
    decision && capitalised(channelName(decision.channel)),
    decision?.count && decision.count > 1 && t('activity_times', decision.count),
    entry.site && siteName(entry.site),
    decision?.answer && answerLabel(decision),
    decision?.findings[0] && t('options_found', reasonText(decision.findings[0])),
  ];
  return (
    <>
      <time class="small muted" dateTime={record.at}>
        {TIME.format(at)} <br /> {DAY.format(at)}
      </time>
      <span>
        <OutcomeBadge entry={entry} />
      </span>
      <span class="stack" style="--gap: 0">
        <span class="clipped">
          <Captured
            text={
              entry.kind === 'change'
                ? translated('change', entry.summary)
                : entry.destination.replace(/^https:\/\//, '')
            }
          />
        </span>
        <span class="clipped small muted">
          <Captured text={particulars.filter(Boolean).join(' · ')} />
        </span>
      </span>
      <span class="small muted">{decision && deciderOf(decision)}</span>
    </>
  );
}
