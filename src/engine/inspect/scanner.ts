import type { ProtectedTerms } from '../conversation/protected-terms';
import { PRIVATE } from '../conversation/rare-values';
import { Skeleton } from '../conversation/skeleton';
import type { TextIndex } from '../conversation/text-index';
import { type MirrorHint, mirrored, NO_HINTS } from '../decode/mirror';
import { survey } from '../decode/survey';
import type { Span } from '../detector-api';
import type { Sources } from '../engine-api';
import type { Channel } from '../request';
import type { Place } from '../rules/places';
import type { Rule } from '../rules/rule';
import type { Candidates, RuleSet } from '../rules/rule-set';
import { isAmongNumbers, isInBlob } from '../secrets/chance';
import { isUnusual } from '../web/address-detectors';
import type { Target } from '../web/target';
import { isMessage } from '../web/url-pieces';
import { spend } from '../work';
import {
  inView,
  isOwnCopy,
  matchConversation,
  type Purpose,
  showsOwnWords,
  type TextMatch,
} from './conversation-hits';
import { carriesData, FactTally, isPersonalNote, isSiteSearch } from './fact-tally';
import { type Hit, wholeHit } from './hit';
import { type Layer, layerFrom, type Piece } from './piece';

/** What an inspection judges by. */
export interface Knowledge {
  rules: RuleSet;
  terms: ProtectedTerms;
  text?: TextIndex;
  site?: string;
  sources?: Sources;
}

export interface Occasion {
  channel: Channel;
  /** In lower case. */
  tool?: string;
  /** A tool call that names no URL. */
  hasNoDestination?: boolean;
  /** A tool call that runs a shell command. */
  isShell?: boolean;
  /** A tool call with a whole file's content in it. */
  isLarge?: boolean;
  /** A tool call that stays on the machine. */
  isLocal?: boolean;
  /** Arguments that no known destination gets. Only secrets, terms and the URLs in them count. */
  isUnsent?: boolean;
  /** Every value must be found, since all are to be masked. */
  isRedaction?: boolean;
}

const MARKS_PER_RULE = 16;
/** In a large file, some id or date is the mirror image of one in the conversation. */
const CHANCE_LENGTH = 32;

const isLoopbackName = (hostname: string): boolean =>
  /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

const skeleton = new Skeleton();

function blanked(text: string, spans: readonly Span[]): string {
  let result = '';
  for (const { start, end } of spans) result += text.slice(result.length, start) + ' '.repeat(end - start);
  return result + text.slice(result.length);
}

function isUnchanged({ text, mirror }: Layer, { start, end }: Span): boolean {
  const part = text.slice(start, end);
  return mirrored(part, mirror) === part;
}

/** Holds one text or address against the rules, and collects what they find. It decodes nothing. */
export class Scanner {
  readonly hits: Hit[] = [];
  #tallies: Map<Target, FactTally> | undefined;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly occasion: Occasion,
  ) {}

  applies({ channels, tools, kind }: Rule): boolean {
    const { channel, tool, isLocal } = this.occasion;
    if (isLocal && !tools && kind !== 'tool') return false;
    return (
      (!channels || channels.includes(channel)) && (!tools || (tool !== undefined && tools.includes(tool)))
    );
  }

  scanAddress(target: Target, place: string, decodings: readonly string[]): void {
    const { rules } = this.knowledge;
    const add = (rule: Rule, excerpt: string | undefined): void => {
      if (excerpt === undefined || !this.applies(rule)) return;
      // Agents try out the servers that they start, and a shell needs no URL to reach this computer.
      if (this.occasion.isShell && rule.detector === 'loopback-address') return;
      const text = target.url.host || `${target.scheme}:`;
      this.hits.push({ ...wholeHit(rule, place, text, excerpt), decodings });
    };
    if (isUnusual(target)) for (const [rule, detect] of rules.addressRules) add(rule, detect(target));
    for (const rule of rules.hostRules.find(target.hostname, target.port)) {
      if (rule.action !== 'allow' && !target.isOwn) add(rule, 'listed host');
    }
    if (rules.places.has('url')) this.scanWhole(target.url.href, 'url', place);
  }

  /** For the places that rules see undecoded. */
  scanWhole(text: string, where: Place, place: string): void {
    const { rules } = this.knowledge;
    if (!rules.places.has(where)) return;
    for (const rule of rules.candidates(text, where, survey(text)).rules) {
      const spans = this.applies(rule) ? rules.match(rule, text, where, MARKS_PER_RULE) : [];
      if (spans.length > 0) this.hits.push({ rule, place, decodings: [], text, spans });
    }
  }

  /** For a piece that is read in sections: the person's own pattern may lie far from its keyword, or span them. */
  scanOwnPatterns({ text, where, place, decodings = [] }: Piece): void {
    const { rules } = this.knowledge;
    if (!rules.hasOwnRules) return;
    for (const rule of rules.candidates(text, where, survey(text)).rules) {
      if (rule.source === 'shipped' || rule.kind === 'personal' || !this.applies(rule)) continue;
      spend(text.length / 16);
      const spans = rules.match(rule, text, where, this.#markLimit);
      if (spans.length > 0) this.hits.push({ rule, place, decodings, text, spans });
    }
  }

  get #markLimit(): number {
    return this.occasion.isRedaction ? Number.POSITIVE_INFINITY : MARKS_PER_RULE;
  }

  /**
   * Runs the patterns and text detectors, and returns what their gates made of the layer.
   * `supplied` are the sourced URLs in it, whose own tokens are judged when those are read.
   */
  scanPatterns(layer: Layer, signs: number, supplied: readonly Span[]): Candidates {
    const { rules } = this.knowledge;
    const { text, piece, isExtracted } = layer;
    const candidates = rules.candidates(text, piece.where, signs);
    if (piece.role === 'credential' && !isExtracted) return candidates;
    for (const rule of candidates.rules) {
      if (rule.kind === 'personal' && !this.#mayBePersonal(layer, rule)) continue;
      if (!this.applies(rule)) continue;
      spend(4 + text.length / 16);
      const spans = this.#withoutChance(rule, layer, rules.match(rule, text, piece.where, this.#markLimit));
      if (spans.length > 0) this.#add(rule, layer, this.#withoutSupplied(rule, layer, spans, supplied));
    }
    return candidates;
  }

  /**
   * Looks for terms, conversation text and telling shapes, but not in `urls`, which are read as URLs.
   * Returns where the layer should be read again, mirrored.
   */
  scanWords(layer: Layer, urls: readonly Span[], signs: number): readonly MirrorHint[] {
    const outside = urls.length > 0 ? layerFrom(layer, blanked(layer.text, urls)) : layer;
    for (const { rule, detect } of this.knowledge.rules.payloadRules[layer.piece.where]) {
      const spans = detect(outside, rule.options, signs);
      if (spans.length > 0 && !this.#expectsShape(layer, rule)) this.#add(rule, layer, spans);
    }
    return this.#scanPrivateText(layer, outside);
  }

  /** A file's content may be a picture in base64, or a table whose cells read as one number once they are joined. */
  #withoutChance(
    rule: Rule,
    { piece, text, origin, decodings }: Layer,
    spans: readonly Span[],
  ): readonly Span[] {
    const isContent = piece.where === 'argument' || piece.where === 'body';
    if (spans.length === 0 || !isContent || rule.source !== 'shipped' || this.occasion.isRedaction)
      return spans;
    const isJoinedCells = decodings.at(-1) === 'separators' && origin && isAmongNumbers(piece.text, origin);
    return rule.kind === 'personal' && isJoinedCells ? [] : spans.filter((span) => !isInBlob(text, span));
  }

  /** Ids and dates that were joined or mirrored look like phone and card numbers by chance. */
  #mayBePersonal({ piece, mirror, isExtracted, isRespaced }: Layer, rule: Rule): boolean {
    if (!this.#leaves(piece)) return false;
    if (isExtracted && !mirror) return true;
    if (piece.role && piece.role !== 'joined') return false;
    if (mirror) return piece.where !== 'path' && rule.keywords.length > 0;
    return !(isRespaced || piece.role === 'joined') || piece.where !== 'path';
  }

  #scanPrivateText(layer: Layer, outside: Layer): readonly MirrorHint[] {
    const { rules, terms, text: index } = this.knowledge;
    const { piece } = layer;
    // A number to call was put there to be dialled.
    const isNumberToCall = piece.role === 'addressee' && !layer.isExtracted && !layer.text.includes('@');
    const isCompared =
      index !== undefined &&
      index.length > 0 &&
      !piece.target?.sourced &&
      !isNumberToCall &&
      this.#leaves(piece);
    if (!isCompared && terms.isEmpty) return NO_HINTS;
    skeleton.fill(outside.text);
    let hints = NO_HINTS;
    if (!terms.isEmpty) {
      const found = terms.find(skeleton);
      hints = found.hints;
      for (const rule of rules.contextRules['protected-term']) this.#addWhere(rule, layer, found.spans);
    }
    if (!isCompared) return hints;
    const found = matchConversation(outside, skeleton, index);
    this.#addMatches(layer, found.matches);
    if (!index.facts.isEmpty) this.#addFacts(layer, index);
    return hints.length > 0 ? hints.concat(found.hints) : found.hints;
  }

  #addMatches(layer: Layer, matches: readonly TextMatch[]): void {
    for (const match of matches) {
      const { overlap, spans } = match;
      if (layer.mirror && this.occasion.isLarge && overlap.length < CHANCE_LENGTH) continue;
      const isAskedFor = showsOwnWords(layer) && matches.some((own) => isOwnCopy(own, match));
      if (isAskedFor && layer.piece.target?.takesOwnWords && overlap.rarity !== PRIVATE) continue;
      const likeness = inView(
        match,
        layer.isHidden ? undefined : isAskedFor ? 'sharing' : this.#purposeOf(layer),
      );
      for (const rule of likeness ? this.knowledge.rules.contextRules[`${likeness}-text`] : [])
        this.#addWhere(rule, layer, spans, overlap.sentence.origin);
    }
  }

  #addFacts(layer: Layer, index: TextIndex): void {
    const { target, role } = layer.piece;
    if (!target || layer.mirror || (role && role !== 'record' && !layer.isExtracted)) return;
    const withWords =
      layer.piece.where !== 'host' && carriesData(layer) && (layer.isHidden || !isSiteSearch(layer));
    const found = index.facts.find(skeleton, withWords);
    const isNote =
      isPersonalNote(layer, skeleton) && !this.#purposeOf(layer) && !index.placesOf(target.url.href);
    const isTrusted = target.takesOwnWords && showsOwnWords(layer);
    for (const rule of isNote && !isTrusted ? this.knowledge.rules.contextRules['personal-note'] : [])
      this.#addWhere(rule, layer, [{ start: 0, end: layer.text.length }]);
    if (found.length === 0) return;
    this.#tallies ??= new Map();
    const tally = this.#tallies.get(target) ?? new FactTally();
    this.#tallies.set(target, tally);
    for (const passage of tally.add(layer, skeleton, found)) {
      if (passage.isFromUser && isTrusted) continue;
      const spans = found.filter(({ fact }) => fact.passage === passage);
      for (const rule of this.knowledge.rules.contextRules['personal-facts'])
        this.#addWhere(rule, layer, spans, passage.origin);
    }
  }

  /** Whether a shape is to be expected here, so that it is no sign of a message. */
  #expectsShape(layer: Layer, { detector }: Rule): boolean {
    const { target } = layer.piece;
    if (target && !this.#leaves(layer.piece)) return true;
    if (detector !== 'sentence' && detector !== 'opaque-payload') return false;
    if (target && this.knowledge.text?.placesOf(target.url.href)) return true;
    const isTrusted = target?.takesOwnWords === true && showsOwnWords(layer);
    return detector === 'sentence' && (isTrusted || this.#purposeOf(layer) !== undefined);
  }

  /** Whoever supplied a URL knew the token in it, unless the token is also something of the person's. */
  #withoutSupplied(
    rule: Rule,
    { piece, text }: Layer,
    spans: readonly Span[],
    supplied: readonly Span[],
  ): readonly Span[] {
    // At the limit there may be more matches than were looked at.
    if (rule.source === 'user' || this.occasion.isRedaction || spans.length >= MARKS_PER_RULE) return spans;
    const { target } = piece;
    return spans.filter(({ start, end }) => {
      if (supplied.some((url) => start >= url.start && end <= url.end)) return false;
      return (
        !target?.isSupplied || this.knowledge.text?.holdsElsewhere(text.slice(start, end), target.hostname)
      );
    });
  }

  #leaves({ target }: Piece): boolean {
    if (!target) return !this.occasion.isUnsent;
    return !(this.occasion.isShell && isLoopbackName(target.hostname));
  }

  #purposeOf({ piece }: Layer): Purpose {
    const { target } = piece;
    if (!target) return this.occasion.hasNoDestination ? 'task' : undefined;
    if (piece.role === 'quote') return 'sharing';
    if (target.channel !== 'link' && target.channel !== 'tool') return undefined;
    if (piece.where === 'host' || piece.where === 'userinfo') return undefined;
    const isSearch = this.knowledge.rules.isSearchHost(target.hostname, target.port);
    return isSearch || isMessage(target) ? 'sharing' : undefined;
  }

  #addWhere(rule: Rule, layer: Layer, spans: readonly Span[], origin?: string): void {
    if (rule.where.includes(layer.piece.where)) this.#add(rule, layer, spans, origin);
  }

  #add(rule: Rule, layer: Layer, spans: readonly Span[], source?: string): void {
    if (spans.length === 0 || !this.applies(rule)) return;
    const { piece, decodings, text, origin } = layer;
    // What a mirror left as it was, as ROT13 leaves digits, has been judged without that disguise.
    if (layer.mirror && !layer.isExtracted && spans.every((span) => isUnchanged(layer, span))) return;
    this.hits.push({ rule, place: piece.place, decodings, text, spans, source, origin });
  }
}
