import type { VNode } from 'preact';
import type { ActivityEntry, DecisionEntry } from '../../../policy/audit/activity-entry';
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

/** Nobody decided on a call that Sluice only saw. */
export function deciderOf({ basis, decidedBy }: DecisionEntry): string | undefined {
  return basis === 'watched' || basis === 'gate-down' ? undefined : t(`activity_by_${decidedBy}`);
}

export function OutcomeBadge({ entry }: { entry: ActivityEntry }): VNode {
  const outcome = outcomeOf(entry);
  return <Badge tone={TONES[outcome]}>{t(`activity_outcome_${outcome}`)}</Badge>;
}
