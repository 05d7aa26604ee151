import type { VNode } from 'preact';
import { Badge, type Tone } from '../shared/badge';
import type { SiteState } from './site-state';
import { t } from './t';

const TONES: Record<SiteState, Tone> = {
  protected: 'good',
  partly: 'warn',
  off: 'neutral',
  paused: 'warn',
  faulty: 'bad',
};

export function StateBadge({ state }: { state: SiteState }): VNode {
  return <Badge tone={TONES[state]}>{t(`state_${state}`)}</Badge>;
}
