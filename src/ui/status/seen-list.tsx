import type { ComponentChildren, VNode } from 'preact';
import type { Counted, SeenSummary } from '../../policy/conversation/seen';
import { translated } from '../../protocol/phrases';
import { Captured } from '../shared/captured';
import { Details } from '../shared/details';
import { Notice } from '../shared/notice';
import { snake } from '../shared/words';
import { t } from './t';

const MAX_UNREAD_SHOWN = 3;

interface GroupProps {
  title: string;
  rows: readonly Counted[];
  amount(count: number): string;
}

function Group({ title, rows, amount }: GroupProps): VNode | null {
  if (rows.length === 0) return null;
  return (
    <div class="small">
      <h3>{title}</h3>
      <ul class="plain-list">
        {rows.map(({ name, count }) => (
          <li key={name} class="beside">
            <Captured text={name || t('seen_unnamed')} />
            <span class="muted">{amount(count)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function unreadLines(files: SeenSummary['unread']): ComponentChildren {
  return files.map(({ name, problem }) => (
    <p key={name}>
      <Captured text={name} /> {t(`seen_unread_${snake(problem)}`)}
    </p>
  ));
}

export function UnreadFiles({ files }: { files: SeenSummary['unread'] }): VNode | null {
  if (files.length === 0) return null;
  const earlier = files.slice(0, -MAX_UNREAD_SHOWN);
  return (
    <Notice tone="warn">
      {unreadLines(files.slice(-MAX_UNREAD_SHOWN))}
      {earlier.length > 0 && (
        <Details summary={t.count('seen_unread_more', earlier.length)}>{unreadLines(earlier)}</Details>
      )}
      <p>{t('seen_unread_consequence')}</p>
    </Notice>
  );
}

/** The files, notes and searches that Sluice has seen in this conversation. */
export function SeenList({ seen: { texts, searches } }: { seen: SeenSummary }): VNode | null {
  if (texts.length + searches.length === 0) return null;
  const counts = [t.count('seen_texts', texts.length), t.count('seen_searches', searches.length)];
  return (
    <Details summary={t('seen_summary', ...counts)}>
      <Group
        title={t('seen_private')}
        rows={texts.map((row) => ({ ...row, name: translated('origin', row.name) }))}
        amount={(count) => t.count('seen_passages', count)}
      />
      <Group title={t('seen_found')} rows={searches} amount={(count) => t.count('seen_addresses', count)} />
    </Details>
  );
}
