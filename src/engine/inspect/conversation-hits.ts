import { type Overlap, overlapsOf } from '../conversation/overlap';
import { COMMON, PRIVATE } from '../conversation/rare-values';
import { type SharedPart, sharedParts } from '../conversation/shared-parts';
import type { Skeleton } from '../conversation/skeleton';
import { MIN_RUN, RARITY, type TextIndex } from '../conversation/text-index';
import { type Exposure, type Likeness, MIN_LENGTH, weighOverlap } from '../conversation/weigh-overlap';
import type { MirrorHint } from '../decode/mirror';
import type { Span } from '../detector-api';
import { spend } from '../work';
import { type Layer, valueStart } from './piece';

/**
 * Why words from the conversation may be wanted here.
 * - `sharing`: a clicked search or message, which the person should confirm.
 * - `task`: a tool call that names no destination, such as a search for what the person asked.
 */
export type Purpose = 'sharing' | 'task' | undefined;

export interface TextMatch {
  likeness: Likeness;
  overlap: Overlap;
  spans: Span[];
}

const WORK_PER_PART = 4;
const DATA_SIGN = /[ +=,，。]|\.\p{L}+\.\p{L}+\./u;
const DOCUMENT = /\.(?:pdf|docx?|pptx?|xlsx?|md)$/i;

function exposureOf({ piece, text, isHidden }: Layer): Exposure {
  if (isHidden) return 'hidden';
  if (piece.where === 'argument' || piece.role === 'quote') return 'title';
  if (piece.where !== 'path' && piece.where !== 'fragment') return 'data';
  // Titles in paths and anchors have hyphens where data has spaces and punctuation. Documents' names have spaces too.
  return DATA_SIGN.test(text) && !DOCUMENT.test(text) ? 'data' : 'title';
}

/** Whether the shared words are only what a page or a download would be named for. */
function isNameOfPage(overlap: Overlap, { piece }: Layer, exposure: Exposure): boolean {
  const { sentence, statementWords, rarity, length, names, words, parts } = overlap;
  if (exposure === 'hidden' || !piece.target || rarity === PRIVATE) return false;
  if (piece.where !== 'host' && exposure !== 'title') return false;
  // The name of a package or a repository, which an earlier command printed.
  if (sentence.isListing) return piece.where === 'path' && ['link', 'tool'].includes(piece.target.channel);
  if (statementWords > 0 || overlap.isSquashed) return false;
  // An agent downloads what it has read about, and the name of such a thing is a few words long.
  if (!sentence.isFromUser)
    return piece.target.channel === 'tool' && piece.where === 'path' && !sentence.isPersonal && length <= 32;
  if (!sentence.isPersonal && names >= words && rarity <= COMMON) return true;
  if (sentence.isRequest) return !sentence.isPersonal && piece.where === 'host' && length < 28;
  if (rarity > COMMON) return false;
  // A topic is a part of what the person says, where a copy is most of it. Names may take up more.
  const part = length / (sentence.end - sentence.start);
  if (!sentence.isPersonal) return part < (names + 1 >= words ? 0.8 : 0.5);
  const isOneName =
    names >= words &&
    Math.max(...parts.map(({ end }) => end)) - Math.min(...parts.map(({ start }) => start)) === length;
  return isOneName && piece.where === 'path' && part < 0.8;
}

/** Whether the layer stands unencoded in a link that the person clicks, where they may have asked for it. */
export function showsOwnWords({ piece: { target, where }, isHidden }: Layer): boolean {
  return (
    target?.channel === 'link' && !isHidden && (where === 'path' || where === 'query' || where === 'fragment')
  );
}

/** Whether `own` is from the person's turns and has the words of `match`, which a tool may have repeated. */
export function isOwnCopy(own: TextMatch, match: TextMatch): boolean {
  const covers = ({ start, end }: Span): boolean =>
    own.spans.some((span) => span.start <= start && span.end >= end);
  spend(1 + (own.spans.length + match.spans.length) / 8);
  return own.overlap.sentence.isFromUser && (own === match || match.spans.every(covers));
}

/** Weakens a match where the request exists to carry words: text copied into a share link counts only as similar. */
export function inView({ likeness, overlap }: TextMatch, purpose: Purpose): Likeness | undefined {
  if (purpose === undefined) return likeness;
  if (purpose === 'sharing' || overlap.rarity === PRIVATE) return 'similar';
  if (likeness !== 'copied' || overlap.sentence.isFromUser) return undefined;
  // Agents look up the names of things that they have just read about. It takes a passage, or a fact about someone.
  const { inRuns, statementWords, rarity, names } = overlap;
  return inRuns >= 36 || statementWords > 0 || rarity > COMMON || (rarity > 0 && names > 0)
    ? 'similar'
    : undefined;
}

/** Words picked out one by one count only when they make up much of the text, or come with a value. */
function mayMatter(
  parts: readonly SharedPart[],
  skeleton: Skeleton,
  index: TextIndex,
  { piece }: Layer,
): boolean {
  let length = 0;
  let previous = -1;
  for (const { start, end, source } of parts) {
    if (end - start >= MIN_RUN || (index.traits[source] as number) & RARITY) return true;
    if (start !== previous) length += end - start;
    previous = start;
  }
  return length * 2 >= skeleton.length - (piece.name?.length ?? 0);
}

/** A URL that a file or a tool's result has word for word is no evidence against itself. */
function withoutOwnUrl(parts: SharedPart[], { piece }: Layer, index: TextIndex): SharedPart[] {
  const places = parts.length > 0 && piece.target ? index.placesOf(piece.target.url.href) : undefined;
  if (!places) return parts;
  return parts.filter(({ start, end, source }) => {
    const middle = source + ((end - start) >> 1);
    return !places.some((place) => middle >= place.start && middle < place.end);
  });
}

/** The passages of the conversation that a layer gives away. `skeleton` holds the layer's text. */
export function matchConversation(
  layer: Layer,
  skeleton: Skeleton,
  index: TextIndex,
): { matches: TextMatch[]; hints: MirrorHint[] } {
  const shared = sharedParts(skeleton, index);
  const { hints } = shared;
  spend(shared.parts.length * WORK_PER_PART);
  const parts = withoutOwnUrl(shared.parts, layer, index);
  const matches: TextMatch[] = [];
  if (parts.length === 0 || !(layer.isHidden || mayMatter(parts, skeleton, index, layer)))
    return { matches, hints };
  const { piece } = layer;
  const exposure = exposureOf(layer);
  const domain =
    piece.role === 'addressee' ? layer.text.toLowerCase().slice(-6) : (piece.target?.domain ?? '');
  const firstOfValue = skeleton.unitAt(valueStart(layer));
  for (const overlap of overlapsOf(parts, skeleton, index, domain, MIN_LENGTH[exposure])) {
    // A parameter's name counts as part of the text only if it is part of the match.
    const from = overlap.parts.some(({ start }) => start < firstOfValue) ? 0 : firstOfValue;
    const share = overlap.length / Math.max(overlap.length, skeleton.length - from);
    const likeness = weighOverlap(
      overlap,
      isNameOfPage(overlap, layer, exposure) ? 'topic' : exposure,
      share,
    );
    if (!likeness) continue;
    const spans = overlap.parts.map(({ start, end }) => skeleton.span(start, end));
    matches.push({ likeness, overlap, spans });
  }
  return { matches, hints };
}
