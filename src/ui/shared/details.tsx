import type { ComponentChildren, VNode } from 'preact';
import { Captured } from './captured';

interface DetailsProps {
  summary: string;
  open?: boolean;
  children: ComponentChildren;
}

/** What a card folds away. */
export function Details({ summary, open, children }: DetailsProps): VNode {
  return (
    <details open={open}>
      <summary class="small muted">
        <Captured text={summary} />
      </summary>
      <div class="stack folded">{children}</div>
    </details>
  );
}
