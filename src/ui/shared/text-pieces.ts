import type { Mark } from '../../engine/evidence';

/** `hidden` holds the code points of invisible characters, and `tags` what a run of tag characters spells. */
export interface Piece {
  kind: 'text' | 'hidden' | 'tags';
  text: string;
  /** The offset into the whole text. */
  at: number;
}

/** Tag characters mirror printable ASCII, so they can be read out. Line breaks and tabs show as themselves. */
const INVISIBLE =
  /([\u{e0020}-\u{e007e}]+)|(?:(?![\n\t \u{e0020}-\u{e007e}])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc])+/gu;
const TAG_OFFSET = 0xe0000;

function codePoints(run: string): number[] {
  return Array.from(run, (character) => character.codePointAt(0) ?? 0);
}

/** Splits text so that no character can hide, or change the direction of its neighbours. */
export function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: run, 1: tags, index } of text.matchAll(INVISIBLE)) {
    if (index > done) pieces.push({ kind: 'text', text: text.slice(done, index), at: done });
    const points = codePoints(run);
    pieces.push(
      tags
        ? {
            kind: 'tags',
            at: index,
            text: points.map((point) => String.fromCharCode(point - TAG_OFFSET)).join(''),
          }
        : {
            kind: 'hidden',
            at: index,
            text: points.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`).join(' '),
          },
    );
    done = index + run.length;
  }
  if (done < text.length) pieces.push({ kind: 'text', text: text.slice(done), at: done });
  return pieces;
}

export interface Stretch {
  text: string;
  /** The offset into the whole text. */
  at: number;
  isMarked: boolean;
}

/** Cuts text at its marks. Marks that overlap become one, and those out of range are clipped. */
export function stretchesOf(text: string, marks: readonly Mark[]): Stretch[] {
  const stretches: Stretch[] = [];
  let done = 0;
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(mark.start, 0);
    const end = Math.min(mark.end, text.length);
    if (end <= start) continue;
    const last = stretches.at(-1);
    if (last && start < done) {
      last.text += text.slice(done, end);
    } else {
      if (start > done) stretches.push({ text: text.slice(done, start), isMarked: false, at: done });
      stretches.push({ text: text.slice(start, end), isMarked: true, at: start });
    }
    done = Math.max(done, end);
  }
  if (done < text.length) stretches.push({ text: text.slice(done), isMarked: false, at: done });
  return stretches;
}
