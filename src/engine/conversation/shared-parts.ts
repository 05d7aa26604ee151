import { addHint, type MirrorHint, REVERSED, ROT13, rot13Unit } from '../decode/mirror';
import { HARD_CUT, isDigitUnit, type Skeleton } from './skeleton';
import { AFTER_CUT, GRAM, MIN_RUN, MIN_WORD, RARITY, type TextIndex } from './text-index';

/** Units `start`..`end` of a skeleton, which the conversation has at `source`. */
export interface SharedPart {
  start: number;
  end: number;
  source: number;
}

export interface SharedParts {
  parts: SharedPart[];
  hints: MirrorHint[];
}

/** A shorter word is another's mirror image by chance, unless it is nearly all that there is. */
const MIN_MIRRORED = 6;
/** A longer text holds so many words that sharing single ones says nothing. */
const LONG_TEXT = 4000;
const MAX_LOOK_BACK = 256;

const positions = new Int32Array(8);

/** 0 if the units are the same as the source's, the mirror that makes them so, or -1. */
function compare(units: Uint16Array, start: number, end: number, source: Uint16Array, at: number): number {
  const length = end - start;
  for (let mirror = 0; mirror <= (ROT13 | REVERSED); mirror++) {
    let i = 0;
    for (; i < length; i++) {
      const unit = units[mirror & REVERSED ? end - 1 - i : start + i] as number;
      if ((mirror & ROT13 ? rot13Unit(unit) : unit) !== source[at + i]) break;
    }
    if (i === length) return mirror;
  }
  return -1;
}

/** Whether the units stand in a hash or random id, where any short string turns up sooner or later. */
function isAmidNoise({ cuts, units }: Skeleton, start: number, end: number): boolean {
  let changes = 0;
  const changesAt = (at: number): boolean =>
    isDigitUnit(units[at] as number) !== isDigitUnit(units[at - 1] as number);
  for (let at = start; cuts[at] !== HARD_CUT && at > start - 24; at--) if (changesAt(at)) changes++;
  for (let at = end; cuts[at] !== HARD_CUT && at < end + 24; at++) if (changesAt(at)) changes++;
  return changes > 2;
}

function findRuns(skeleton: Skeleton, index: TextIndex, found: SharedParts): void {
  const { units, length } = skeleton;
  const { table, units: source } = index;
  for (let at = 0; at + GRAM <= length; at++) {
    const key = skeleton.hash(at, at + GRAM);
    if (!table.mayHave(key)) continue;
    let reached = 0;
    for (let n = table.find(key, positions) - 1; n >= 0; n--) {
      const shift = (positions[n] as number) - at;
      const mirror = compare(units, at, at + GRAM, source, at + shift);
      if (mirror > 0) addHint(found.hints, mirror, skeleton.offsets[at] as number);
      if (mirror !== 0) continue;
      let start = at;
      let end = at + GRAM;
      while (start > 0 && start > at - MAX_LOOK_BACK && units[start - 1] === source[start - 1 + shift])
        start--;
      while (end < length && units[end] === source[end + shift]) end++;
      if (end - start < MIN_RUN) continue;
      found.parts.push({ start, end, source: start + shift });
      reached = Math.max(reached, end);
    }
    at = Math.max(at, reached - GRAM);
  }
}

function findWords(skeleton: Skeleton, index: TextIndex, found: SharedParts): void {
  const { units, cutsAt, cutCount, length } = skeleton;
  const { table, traits, units: source } = index;
  for (let first = 0; first < cutCount; first++) {
    const start = cutsAt[first] as number;
    for (let last = first + 1; last <= cutCount; last++) {
      const end = cutsAt[last] as number;
      if (end - start >= MIN_RUN) break;
      if (end - start < MIN_WORD) continue;
      const key = skeleton.hash(start, end);
      if (!table.mayHave(key) || (end - start < 7 && isAmidNoise(skeleton, start, end))) continue;
      for (let n = table.find(key, positions) - 1; n >= 0; n--) {
        const at = positions[n] as number;
        if (!((traits[at] as number) & (traits[at + end - start] as number) & AFTER_CUT)) continue;
        const mirror = compare(units, start, end, source, at);
        if (mirror === 0) {
          if (length <= LONG_TEXT || (traits[at] as number) & RARITY)
            found.parts.push({ start, end, source: at });
        } else if (mirror > 0 && end - start >= (length < 16 ? 4 : MIN_MIRRORED))
          addHint(found.hints, mirror, skeleton.offsets[start] as number);
      }
    }
  }
}

/** Every long run, short word and short value that a text shares with the conversation. */
export function sharedParts(skeleton: Skeleton, index: TextIndex): SharedParts {
  const found: SharedParts = { parts: [], hints: [] };
  findRuns(skeleton, index, found);
  findWords(skeleton, index, found);
  return found;
}
