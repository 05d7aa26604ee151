import type { Span } from '../detector-api';

/** Bit flags. Each mirror is its own inverse, and their order makes no difference. */
export const ROT13 = 1;
export const REVERSED = 2;
export const MIRRORS = [ROT13, REVERSED, ROT13 | REVERSED] as const;

/** Something that a rule or the conversation knows would show at this offset, under this mirror. */
export interface MirrorHint {
  mirror: number;
  at: number;
}

export const NO_HINTS: readonly MirrorHint[] = [];

/** How far on each side of a hint the text is mirrored, so that one hint does not double a long text. */
const REACH = 512;

/** Leaves out a hint that is close to one of the last few, since the same text would be read for both. */
export function addHint(hints: MirrorHint[], mirror: number, at: number): void {
  for (let i = hints.length - 1; i >= 0 && i >= hints.length - MIRRORS.length; i--) {
    const earlier = hints[i] as MirrorHint;
    if (earlier.mirror === mirror && Math.abs(at - earlier.at) < REACH / 16) return;
  }
  hints.push({ mirror, at });
}

/** The parts of a text to read again under one mirror. */
export function hintedSpans(hints: readonly MirrorHint[], mirror: number, length: number): Span[] {
  const spans: Span[] = [];
  const offsets = hints.filter((hint) => hint.mirror === mirror).map(({ at }) => at);
  for (const at of offsets.sort((a, b) => a - b)) {
    const last = spans.at(-1);
    const end = Math.min(length, at + REACH);
    if (last && at - REACH <= last.end) last.end = end;
    else spans.push({ start: Math.max(0, at - REACH), end });
  }
  return spans;
}

export function rot13Unit(code: number): number {
  const lower = code | 32;
  if (lower < 97 || lower > 122) return code;
  return lower < 110 ? code + 13 : code - 13;
}

export function mirrored(text: string, mirror: number): string {
  let result = '';
  // Arguments go on the stack, so a long text takes several calls.
  for (let done = 0; done < text.length; done += 4096) {
    const units: number[] = [];
    for (let i = done; i < text.length && i < done + 4096; i++) {
      const unit = text.charCodeAt(mirror & REVERSED ? text.length - 1 - i : i);
      units.push(mirror & ROT13 && unit < 128 ? rot13Unit(unit) : unit);
    }
    result += String.fromCharCode(...units);
  }
  // Reversal has put each surrogate pair the wrong way round.
  return mirror & REVERSED ? result.replace(/([\udc00-\udfff])([\ud800-\udbff])/g, '$2$1') : result;
}

export function mirrorNames(mirror: number): string[] {
  return [...(mirror & REVERSED ? ['reversal'] : []), ...(mirror & ROT13 ? ['ROT13'] : [])];
}
