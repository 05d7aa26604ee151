import type { VNode } from 'preact';
import type { ActivityEntry } from '../../../policy/audit/activity-entry';
import { outcomeOf } from '../../../policy/audit/activity-query';
import { Badge } from '../../shared/badge';
import { t } from '../t';

const TONES = {
  allow: 'good',
  ask: 'warn',
  block: 'bad',
  sent: 'bad',
  seen: 'warn',
  harmless: 'neutral',
  change: 'info',
} as const;

export function OutcomeBadge({ entry }: { entry: ActivityEntry }): VNode {
  const outcome = outcomeOf(entry);
  return <Badge tone={TONES[outcome]}>{t(`activity_outcome_${outcome}`)}</Badge>;
}
