import { type Overlap, overlapsOf } from '../conversation/overlap';
import { PRIVATE } from '../conversation/rare-values';
import { sharedParts } from '../conversation/shared-parts';
import type { Skeleton } from '../conversation/skeleton';
import type { TextIndex } from '../conversation/text-index';
import { type Exposure, type Likeness, MIN_LENGTH, weighOverlap } from '../conversation/weigh-overlap';
import type { Span } from '../detector-api';
import type { Layer } from './piece';

/**
 * Why words from the conversation may be wanted here.
 * - `sharing`: a clicked search or message, which the person should confirm.
 * - `task`: a tool call that names no destination, such as a search for what the person asked.
 */
export type Purpose = 'sharing' | 'task' | undefined;

export interface TextMatch {
  likeness: Likeness;
  origin: string;
  spans: Span[];
}

function exposureOf({ piece, text, isHidden }: Layer): Exposure {
  if (isHidden) return 'hidden';
  if (piece.where === 'argument' || piece.role === 'quote') return 'title';
  if (piece.where !== 'path' && piece.where !== 'fragment') return 'data';
  // Titles in paths and anchors have hyphens where data has spaces and equals signs.
  return /[ +=]/.test(text) ? 'data' : 'title';
}

function inView(likeness: Likeness, overlap: Overlap, purpose: Purpose): Likeness | undefined {
  if (purpose === undefined) return likeness;
  if (purpose === 'sharing' || overlap.rarity === PRIVATE) return 'similar';
  return likeness === 'copied' && !overlap.sentence.isFromUser ? 'similar' : undefined;
}

/** The passages of the conversation that a layer gives away. `skeleton` holds the layer's text. */
export function matchConversation(
  layer: Layer,
  skeleton: Skeleton,
  index: TextIndex,
  purpose: Purpose,
): { matches: TextMatch[]; mirrors: number } {
  const { parts, mirrors } = sharedParts(skeleton, index);
  const matches: TextMatch[] = [];
  if (parts.length === 0) return { matches, mirrors };
  const { piece } = layer;
  const exposure = exposureOf(layer);
  const domain =
    piece.role === 'addressee' ? layer.text.toLowerCase().slice(-6) : (piece.target?.domain ?? '');
  const valueStart =
    piece.name === undefined || layer.isExtracted ? 0 : skeleton.unitAt(layer.text.indexOf('='));
  for (const overlap of overlapsOf(parts, skeleton, index, domain, MIN_LENGTH[exposure])) {
    const share = overlap.length / Math.max(overlap.length, skeleton.length - valueStart);
    const weighed = weighOverlap(overlap, exposure, share);
    const likeness = weighed && inView(weighed, overlap, layer.isHidden ? undefined : purpose);
    if (!likeness) continue;
    const spans = overlap.parts.map(({ start, end }) => skeleton.span(start, end));
    matches.push({ likeness, origin: overlap.sentence.origin, spans });
  }
  return { matches, mirrors };
}
