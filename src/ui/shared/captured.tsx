import type { ComponentChild, VNode } from 'preact';
import type { Mark } from '../../engine/evidence';
import { t } from './i18n';
import { TextBox } from './text-box';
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
        stretch.isMarked ? (
          <mark key={stretch.at} title={t('evidence_marked')}>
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

/** Captured text as a block, with any evidence marked. */
export function CapturedBlock({ text, label, marks = [] }: BlockProps): VNode {
  const firstMark =
    marks.length > 0 ? marks.reduce((least, mark) => Math.min(least, mark.start), text.length) : 0;
  const start = text.slice(0, firstMark + SHOWN_AT_FIRST);
  return (
    <TextBox
      label={label}
      look={/\s/.test(text) ? undefined : 'unbroken'}
      shortened={start.length < text.length}
    >
      {(open) => <Marked text={open ? text : start} marks={marks} />}
    </TextBox>
  );
}
