import type { SharedPart } from './shared-parts';
import { HARD_CUT, isDigitUnit, isWideUnit, type Skeleton } from './skeleton';
import {
  AFTER_SPACE,
  IN_ADDRESS,
  MIN_RUN,
  RARITY,
  type Sentence,
  STARTS_NAME,
  STARTS_STATEMENT_WORD,
  STARTS_WORD,
  type TextIndex,
} from './text-index';

/** What a text shares with one passage of the conversation. Lengths count skeleton units. */
export interface Overlap {
  parts: SharedPart[];
  /** The sentence that the longest part starts in. */
  sentence: Sentence;
  length: number;
  /** The part of `length` that lies in long runs, not in words picked out one by one. */
  inRuns: number;
  /** Words that are neither function words nor values. */
  words: number;
  names: number;
  /** "my", "was" and the like. */
  statementWords: number;
  /** The highest rarity among the values, and the length of the values that have it. */
  rarity: number;
  valueLength: number;
  /** The spaces between its words were taken out. */
  isSquashed: boolean;
  /** It is mostly Chinese, Japanese or Korean. */
  isWide: boolean;
}

/** Parts further apart than this in the conversation belong to different passages. */
const MAX_GAP = 64;
/** A long text holds the words of any passage somewhere, so they must stand together in it too. */
const MAX_SPREAD = 400;
/** Less of a long value than this is no sign of it. */
const MIN_VALUE_PART = 8;

let counted = new Int32Array(1024);
let stamp = 0;

function hasDigit({ units }: Skeleton, { start, end }: SharedPart): boolean {
  return units.subarray(start, end).some(isDigitUnit);
}

function measure(parts: SharedPart[], skeleton: Skeleton, index: TextIndex): Overlap {
  const { traits } = index;
  const longest = parts.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
  const overlap: Overlap = {
    parts: [],
    sentence: index.sentenceAt((longest.source * 2 + longest.end - longest.start) >> 1),
    length: 0,
    inRuns: 0,
    words: 0,
    names: 0,
    statementWords: 0,
    rarity: 0,
    valueLength: 0,
    isSquashed: false,
    isWide: isWideUnit(skeleton.units[(longest.start + longest.end) >> 1] as number),
  };
  if (counted.length < skeleton.length) counted = new Int32Array(skeleton.length);
  stamp = (stamp % 0x7fffffff) + 1;
  let sourceDone = 0;
  let spaces = 0;
  let spacesKept = 0;
  for (const part of parts) {
    const isRun = part.end - part.start >= MIN_RUN;
    if (!isRun && (part.start > longest.end + MAX_SPREAD || part.end < longest.start - MAX_SPREAD)) continue;
    overlap.parts.push(part);
    const shift = part.source - part.start;
    let valueRun = 0;
    // A unit counts once on each side, however often either text repeats it.
    for (let at = Math.max(part.start, sourceDone - shift); at < part.end; at++) {
      if (counted[at] === stamp) continue;
      counted[at] = stamp;
      sourceDone = at + shift + 1;
      const trait = traits[at + shift] as number;
      const rarity = trait & RARITY;
      overlap.length++;
      if (isRun) overlap.inRuns++;
      if (trait & STARTS_WORD && !rarity && part.end - at >= 3) overlap.words++;
      if (trait & STARTS_NAME && part.end - at >= 3) overlap.names++;
      if (trait & STARTS_STATEMENT_WORD && at + 2 <= part.end) overlap.statementWords++;
      if (trait & AFTER_SPACE && at > part.start) {
        spaces++;
        if (skeleton.cuts[at] === HARD_CUT) spacesKept++;
      }
      valueRun = rarity ? valueRun + 1 : 0;
      const goesOn = ((traits[at + shift + 1] as number) & RARITY) === rarity;
      if (!rarity || (goesOn && at + 1 < part.end)) continue;
      // A run may graze the first digits of a value, or end on its last ones. "Summer" is not "Summer2024".
      const isCutShort = goesOn || ((traits[at + shift - valueRun] as number) & RARITY) === rarity;
      if (isCutShort && (isRun ? valueRun < MIN_VALUE_PART : !hasDigit(skeleton, part))) continue;
      if (rarity > overlap.rarity) overlap.valueLength = 0;
      if (rarity >= overlap.rarity) overlap.valueLength += valueRun;
      overlap.rarity = Math.max(overlap.rarity, rarity);
    }
  }
  // Some languages have mostly words too short to be counted one by one.
  overlap.words = Math.max(overlap.words, spaces >> 1);
  overlap.isSquashed = spaces >= 3 && spacesKept * 3 <= spaces;
  return overlap;
}

/**
 * Groups shared parts by the passage that they come from. Parts of an address at `domain` are left out:
 * that server knows its own addresses. So are groups shorter than `minLength` that hold no value.
 */
export function overlapsOf(
  parts: SharedPart[],
  skeleton: Skeleton,
  index: TextIndex,
  domain: string,
  minLength: number,
): Overlap[] {
  const { traits } = index;
  const overlaps: Overlap[] = [];
  parts.sort((a, b) => a.source - b.source || b.end - a.end);
  let group: SharedPart[] = [];
  let groupEnd = 0;
  let weight = 0;
  const close = (): void => {
    if (weight >= minLength) overlaps.push(measure(group, skeleton, index));
    group = [];
    weight = 0;
  };
  for (const part of parts) {
    const length = part.end - part.start;
    const first = traits[part.source] as number;
    const last = traits[part.source + length - 1] as number;
    if (first & last & IN_ADDRESS && domain && index.sentenceAt(part.source).addresses.includes(domain))
      continue;
    if (part.source > groupEnd + MAX_GAP && weight > 0) close();
    group.push(part);
    groupEnd = Math.max(groupEnd, part.source + length);
    weight += (first | last) & RARITY ? minLength : length;
  }
  close();
  return overlaps;
}
