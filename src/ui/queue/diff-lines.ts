import { diffArrays } from 'diff';
import type { Mark } from '../../engine/evidence';

export interface MarkedText {
  text: string;
  marks: readonly Mark[];
}

export interface DiffLine extends MarkedText {
  change: 'removed' | 'added' | 'kept';
}

/** A longer change is shown as plain text, which is drawn a piece at a time. */
const MAX_CHARS = 40_000;
const MAX_LINES = 1_000;

/** Every line of both texts, with none folded away. Undefined when they are too long. */
export function editLines(before: MarkedText, after: MarkedText): DiffLine[] | undefined {
  if (isTooLong(before.text + after.text)) return undefined;
  const comparator = (a: MarkedText, b: MarkedText): boolean => a.text === b.text;
  return diffArrays(linesOf(before), linesOf(after), { comparator }).flatMap(({ added, removed, value }) =>
    value.map((line): DiffLine => ({ ...line, change: added ? 'added' : removed ? 'removed' : 'kept' })),
  );
}

/** The lines of a text that is a patch already, as `apply_patch` takes. They keep their own signs. */
export function patchLines(patch: MarkedText): DiffLine[] | undefined {
  if (!/^(?:\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ )/.test(patch.text) || isTooLong(patch.text))
    return undefined;
  return linesOf(patch).map((line) => ({
    ...line,
    change: line.text.startsWith('+') ? 'added' : line.text.startsWith('-') ? 'removed' : 'kept',
  }));
}

function isTooLong(text: string): boolean {
  return text.length > MAX_CHARS || text.split('\n').length > MAX_LINES;
}

function linesOf({ text, marks }: MarkedText): MarkedText[] {
  let next = 0;
  return (text ? text.split('\n') : []).map((line) => {
    const at = next;
    next += line.length + 1;
    const own = marks.filter(({ start, end }) => start < next && end > at);
    return {
      text: line,
      marks: own.map((mark) => ({ ...mark, start: mark.start - at, end: mark.end - at })),
    };
  });
}
