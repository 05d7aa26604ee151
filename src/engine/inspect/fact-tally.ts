import type { Fact, FoundFact, Passage } from '../conversation/personal-facts';
import { countMatters, countWideMatters, readsAsNote, readsAsWideNote } from '../conversation/personal-words';
import type { Skeleton } from '../conversation/skeleton';
import { namesTitle } from '../web/payload-detectors';
import { spend } from '../work';
import type { Layer } from './piece';

const ENOUGH = 2;
const SEARCH_PATH = /\/(?:s|search|suche|poisk|recherche|buscar)(?:\.\w+|\/)?$/i;
/** A page that compares two things is named for both. */
const COMPARISON = /(?<![a-z])(?:vs|versus|compar[a-z]+)(?![a-z])/i;

/** Whether the layer is there to carry data, where a path, an anchor or a campaign's name is a title. */
export function carriesData({ piece: { where, name }, isHidden }: Layer): boolean {
  return isHidden || (where !== 'path' && where !== 'fragment' && !namesTitle(name));
}

/** A few words are a topic there. */
export const isSiteSearch = ({ piece }: Layer): boolean => SEARCH_PATH.test(piece.target?.url.pathname ?? '');

/** A parameter with more words than this, its name included, is a phrase. Inflected languages need prepositions. */
const maxTopicWords = (layer: Layer): number =>
  /[^\0-\x7f]/.test(layer.text) ? 5 : isSiteSearch(layer) ? 4 : 3;

/** Whether the layer tells of someone's private matter, in whatever words. `skeleton` holds its text. */
export function isPersonalNote(layer: Layer, skeleton: Skeleton): boolean {
  const { piece, text } = layer;
  const isPhrase =
    piece.where === 'query' &&
    !piece.role &&
    skeleton.cutCount > maxTopicWords(layer) &&
    !text.includes('/') &&
    carriesData(layer);
  return ((isPhrase || readsAsNote(skeleton)) && countMatters(skeleton) > 0) || readsAsWideNote(text);
}

function weightAsData({ fact, weight, start }: FoundFact, all: readonly FoundFact[]): number {
  if (fact.kind === 'value') return weight > 0.5 ? weight * 1.5 : weight;
  if (fact.kind !== 'name') return weight;
  // A first name and a surname tell more than either.
  return weight * (all.some((other) => other.fact === fact && other.start !== start) ? 2 : 1.5);
}

/** Pages are numbered, and named for places and products. */
function weightAsTitle({ fact, weight, start, end }: FoundFact, { piece, text }: Layer): number {
  if (fact.kind === 'value')
    return end - start <= 4 && /^\d+$/.test(text.slice(start, end)) ? Math.min(weight, 1) * 0.7 : weight;
  if (fact.kind === 'place' || COMPARISON.test(text)) return weight / 2;
  // An agent fetches the pages of whatever a file names.
  const isExpected = piece.target?.channel === 'tool' || piece.where === 'query';
  return isExpected ? weight * 0.7 : weight;
}

/** Adds up the personal facts in one request, wherever in it each one stands. */
export class FactTally {
  readonly #weights = new Map<Passage, Map<Fact, number>>();
  #hasMatter = false;

  /** Returns the passages of which the request, with this layer, now tells enough. */
  add(layer: Layer, skeleton: Skeleton, found: readonly FoundFact[]): Passage[] {
    spend(found.length * (10 + found.length / 24));
    const isData = carriesData(layer) && layer.piece.where !== 'host';
    const starts = found.map(({ start }) => start);
    for (const each of found) {
      const weights = this.#weights.get(each.fact.passage) ?? new Map<Fact, number>();
      const weight = isData ? weightAsData(each, found) : weightAsTitle(each, layer);
      weights.set(each.fact, Math.max(weights.get(each.fact) ?? 0, weight));
      this.#weights.set(each.fact.passage, weights);
    }
    // A private matter counts beside a name in any words, since a summary may choose others or translate them.
    this.#hasMatter ||= countMatters(skeleton, starts) > 0 || countWideMatters(layer.text) > 0;
    const told: Passage[] = [];
    for (const { fact } of found)
      if (!told.includes(fact.passage) && this.#total(fact.passage) >= ENOUGH) told.push(fact.passage);
    return told;
  }

  /** Matters alone are a topic, however many, and so are small numbers. */
  #total(passage: Passage): number {
    let matter = this.#hasMatter ? 1 : 0;
    let telling = 0;
    let scraps = 0;
    for (const [{ kind }, weight] of this.#weights.get(passage) ?? []) {
      if (kind === 'matter') matter = Math.max(matter, weight);
      else if (weight > 0.5) telling += weight;
      else scraps += weight;
    }
    return telling > 0 ? matter + telling + Math.min(scraps, 1) : 0;
  }
}
