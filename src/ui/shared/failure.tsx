import type { VNode } from 'preact';
import { Notice } from './notice';

/** Why the control beside it did not work. */
export function Failure({ error }: { error?: string }): VNode | null {
  return error ? <Notice tone="bad" text={error} /> : null;
}
