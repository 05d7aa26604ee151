import type { VNode } from 'preact';
import { Captured } from './captured';

/** Why the control beside it did not work. */
export function Failure({ error }: { error?: string }): VNode | null {
  if (!error) return null;
  return (
    <p class="failure small" role="alert">
      <Captured text={error} />
    </p>
  );
}
