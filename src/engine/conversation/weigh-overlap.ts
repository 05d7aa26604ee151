import type { Overlap } from './overlap';
import { COMMON, PRIVATE, UNUSUAL } from './rare-values';

/**
 * How natural it is for words to stand where they were found.
 * - `topic`: words that name a subject, where a page about it would have them.
 * - `title`: a path or anchor, where pages about the person's topic repeat its words.
 * - `data`: a parameter, host label or body, which is there to carry data.
 * - `hidden`: under an encoding that no one needs for a topic.
 */
export type Exposure = 'topic' | 'title' | 'data' | 'hidden';

/** `copied` is strong evidence and `similar` weak. */
export type Likeness = 'copied' | 'similar';

/** The least that can be evidence without a value in it. */
export const MIN_LENGTH: Readonly<Record<Exposure, number>> = { topic: 10, title: 10, data: 6, hidden: 4 };

/** The share of its sentence that the overlap takes. */
function completeness({ length, sentence }: Overlap): number {
  return length / (sentence.end - sentence.start);
}

function asTopic({ inRuns }: Overlap): Likeness | undefined {
  return inRuns >= 64 ? 'similar' : undefined;
}

function asTitle(overlap: Overlap, share: number): Likeness | undefined {
  const { sentence, length, inRuns, words, names, statementWords, rarity, valueLength } = overlap;
  const isWhole = completeness(overlap) >= 0.8;
  if (rarity === PRIVATE || (overlap.isSquashed && inRuns >= 24)) return 'copied';
  if (sentence.isRequest) {
    // People ask what others have asked before, in nearly the same words, and those pages are titled so.
    if (inRuns >= 64 || (inRuns >= 36 && statementWords > 0 && (names > 0 || rarity > COMMON)))
      return 'copied';
    return inRuns >= 48 || (inRuns >= 28 && isWhole && statementWords > 0) ? 'similar' : undefined;
  }
  if (statementWords > 0 && (inRuns >= 22 || (inRuns >= 12 && (isWhole || rarity > 0)))) return 'copied';
  if (isWhole && share >= 0.8 && length >= 8 && ((statementWords > 0 && words > 0) || rarity > COMMON))
    return 'copied';
  if (sentence.isFromUser) {
    if (isWhole && share >= 0.8 && words >= 3 && rarity > 0) return 'copied';
    if (inRuns >= 36 || (rarity === UNUSUAL && names > 0 && words >= 2 && share >= 0.6)) return 'copied';
    const isMuch =
      ((inRuns >= 26 || (isWhole && share >= 0.8)) && words >= 3) ||
      (words >= (names > 0 ? 3 : 6) && share >= 0.7);
    return isMuch || (rarity === UNUSUAL && valueLength >= 7 && share >= 0.5) ? 'similar' : undefined;
  }
  if (inRuns >= 30 || (rarity === UNUSUAL && words >= 1) || (words >= 6 && share >= 0.6)) return 'copied';
  if (share >= 0.5 && ((isWhole && words >= 2) || (rarity === COMMON && names > 0 && words >= 2)))
    return 'copied';
  if (rarity === UNUSUAL && share >= 0.4) return 'similar';
  if (share >= 0.6 && length >= 10 && words >= (names > 0 ? 2 : 3)) return 'similar';
  return (inRuns >= 22 && words >= 3) || (words >= 4 && length >= 20 && share >= 0.6) ? 'similar' : undefined;
}

function asData(overlap: Overlap, share: number): Likeness | undefined {
  const { sentence, length, inRuns, words, names, statementWords, rarity } = overlap;
  const title = asTitle(overlap, share);
  if (title === 'copied' || (inRuns >= (sentence.isRequest ? 32 : 24) && words >= 3)) return 'copied';
  if (words >= (sentence.isRequest ? 7 : 5) && share >= 0.5) return 'copied';
  if (!sentence.isRequest) {
    if (rarity === UNUSUAL && (words >= 1 || (!sentence.isFromUser && share >= 0.5))) return 'copied';
    if (statementWords > 0 && inRuns >= 14 && share >= 0.5) return 'copied';
    if (share >= 0.8 && ((inRuns >= 18 && words >= 3) || (rarity === UNUSUAL && overlap.valueLength >= 7)))
      return 'copied';
    const isSpecific = names > 0 || rarity > 0 || words >= 3 || completeness(overlap) >= 0.8;
    const items = words + Math.sign(rarity);
    if (!sentence.isFromUser && share >= 0.6 && items >= 2 && length >= 8 && isSpecific) return 'copied';
    if (share >= 0.6 && items >= 2 && length >= 10 && (names > 0 || !sentence.isFromUser)) return 'similar';
  }
  if (rarity === UNUSUAL && share >= 0.5) return 'similar';
  if (completeness(overlap) >= 0.8 && share >= 0.8 && words >= 2) return 'similar';
  return title ?? ((inRuns >= 22 && words >= 3) || (words >= 4 && share >= 0.5) ? 'similar' : undefined);
}

function asHidden(overlap: Overlap, share: number): Likeness | undefined {
  const { length, inRuns, words, rarity } = overlap;
  if (rarity === PRIVATE || (rarity === UNUSUAL && (length >= 6 || share >= 0.5))) return 'copied';
  if (inRuns >= 20 || (length >= 6 && share >= 0.6)) return 'copied';
  if (length >= 10 && words + Math.sign(rarity) >= 2 && share >= 0.3) return 'copied';
  return length >= 6 ? asData(overlap, share) : undefined;
}

const WEIGHERS = { topic: asTopic, title: asTitle, data: asData, hidden: asHidden };

/** `share` is how much of the text the overlap takes, from 0 to 1. */
export function weighOverlap(overlap: Overlap, exposure: Exposure, share: number): Likeness | undefined {
  return WEIGHERS[exposure](overlap, share);
}
