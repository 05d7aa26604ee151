import type { VNode } from 'preact';
import { Captured, CapturedBlock } from '../shared/captured';
import { t } from './t';

/** Text of this length may not fit its box. */
export const LONG = 200;

export function Exact({ label, text }: { label: string; text: string }): VNode {
  return (
    <figure class="stack" style="--gap: 2px">
      <figcaption class="small muted">
        <Captured text={label} />
        {text.length > LONG && ` · ${t('item_length', text.length)}`}
      </figcaption>
      <CapturedBlock text={text} label={label} />
    </figure>
  );
}
