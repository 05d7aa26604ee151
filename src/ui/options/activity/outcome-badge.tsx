import type { VNode } from 'preact';
import type { ActivityEntry } from '../../../policy/audit/activity-entry';
import { outcomeOf } from '../../../policy/audit/activity-query';
import { Badge } from '../../shared/badge';
import { t } from '../t';

const TONES = {
  allow: 'good',
  ask: 'warn',
  block: 'bad',
  sent: 'neutral',
  seen: 'neutral',
  change: 'info',
} as const;

export function OutcomeBadge({ entry }: { entry: ActivityEntry }): VNode {
  const outcome = outcomeOf(entry);
  const tone =
    outcome === 'sent' && entry.kind === 'decision' && entry.verdict !== 'allow' ? 'bad' : TONES[outcome];
  return <Badge tone={tone}>{t(`activity_outcome_${outcome}`)}</Badge>;
}
