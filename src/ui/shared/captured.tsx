import type { ComponentChild, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Mark } from '../../engine/evidence';
import { Button } from './button';
import { t } from './i18n';
import { piecesOf, stretchesOf } from './text-pieces';

/** Laying out more than this at once would let one huge request freeze the page. */
const SHOWN_AT_FIRST = 4000;

function revealed(text: string): ComponentChild[] {
  return piecesOf(text).map((piece) =>
    piece.kind === 'text' ? (
      piece.text
    ) : (
      <span key={piece.at} class="hidden-character" title={t('captured_hidden')}>
        {piece.kind === 'tags' ? t('captured_tags', piece.text) : piece.text}
      </span>
    ),
  );
}

/** Text that a page, a model or a file may have written, within a line. */
export function Captured({ text }: { text: string }): VNode {
  return <span class="captured">{revealed(text)}</span>;
}

/** Captured text with its evidence marked, for an element that has the class `captured`. */
export function Marked({ text, marks }: { text: string; marks: readonly Mark[] }): VNode {
  return (
    <>
      {stretchesOf(text, marks).map((stretch) =>
        stretch.rules.length > 0 ? (
          <mark key={stretch.at} title={t('evidence_marked', stretch.rules.join(', '))}>
            {revealed(stretch.text)}
          </mark>
        ) : (
          revealed(stretch.text)
        ),
      )}
    </>
  );
}

interface BlockProps {
  text: string;
  /** Names the block for screen readers. */
  label: string;
  marks?: readonly Mark[];
}

/** Captured text as a block that scrolls, with any evidence marked. */
export function CapturedBlock({ text, label, marks = [] }: BlockProps): VNode {
  const [whole, setWhole] = useState(false);
  const block = useRef<HTMLPreElement>(null);
  const firstMark =
    marks.length > 0 ? marks.reduce((least, mark) => Math.min(least, mark.start), text.length) : 0;
  const shown = whole ? text : text.slice(0, firstMark + SHOWN_AT_FIRST);
  // Padding in front of the evidence must not push it out of sight.
  useLayoutEffect(() => {
    const mark = firstMark > 0 && block.current?.querySelector('mark');
    if (!mark || !block.current) return;
    const { clientHeight } = block.current;
    if (mark.offsetTop > clientHeight * 0.75) block.current.scrollTop = mark.offsetTop - clientHeight / 3;
  }, [firstMark]);
  return (
    <div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the keyboard must be able to scroll it */}
      <pre ref={block} class="captured captured-block" role="group" aria-label={label} tabIndex={0}>
        <Marked text={shown} marks={marks} />
      </pre>
      {shown.length < text.length && (
        <Button look="quiet" small onClick={() => setWhole(true)}>
          {t.count('captured_rest', text.length - shown.length)}
        </Button>
      )}
    </div>
  );
}
