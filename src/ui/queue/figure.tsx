import type { ComponentChildren, VNode } from 'preact';
import type { Mark } from '../../engine/evidence';
import { Captured, CapturedBlock } from '../shared/captured';
import { t } from './t';

/** Text of this length may not fit its box. */
const LONG = 200;

interface QuoteProps {
  label: string;
  text: string;
  marks?: readonly Mark[];
}

export function Figure({ caption, children }: { caption: string; children: ComponentChildren }): VNode {
  return (
    <figure class="stack" style="--gap: 2px">
      <figcaption class="small muted">
        <Captured text={caption} />
      </figcaption>
      {children}
    </figure>
  );
}

export function Quote(quote: QuoteProps): VNode {
  return (
    <Figure caption={quote.label}>
      <CapturedBlock {...quote} />
    </Figure>
  );
}

/** A box shows a few lines, so its caption says how much there is: blank lines must not hide a command's end. */
export function Exact(quote: QuoteProps): VNode {
  const { label, text } = quote;
  const lines = text.split('\n').length;
  const notes = [lines > 1 && t('item_lines', lines), text.length > LONG && t('item_length', text.length)];
  return (
    <Figure caption={[label, ...notes].filter(Boolean).join(' · ')}>
      <CapturedBlock {...quote} />
    </Figure>
  );
}
