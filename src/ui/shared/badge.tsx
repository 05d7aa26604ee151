import type { ComponentChildren, VNode } from 'preact';
import type { Verdict } from '../../engine/evidence';
import { verdictName } from './words';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

const VERDICT_TONES: Record<Verdict, Tone> = { allow: 'good', ask: 'warn', block: 'bad' };

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge tone-${tone}`}>{children}</span>;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): VNode {
  return <Badge tone={VERDICT_TONES[verdict]}>{verdictName(verdict)}</Badge>;
}
