import { firstIndex } from '../binary-search';
import { decodeCaselessBase64 } from '../decode/caseless-base64';
import { decodeRuns, RUN_SIGNS } from '../decode/encoded-runs';
import { CUT_ESCAPE, changedSpan, hidesLetters } from '../decode/escape-signs';
import { unescapeFully, unescapeOnce } from '../decode/escapes';
import { hintedSpans, MIRRORS, type MirrorHint, mirrored, mirrorNames, NO_HINTS } from '../decode/mirror';
import { CUT_UP, ESCAPES, LONG_OPAQUE, OPAQUE, survey } from '../decode/survey';
import type { Span } from '../detector-api';
import type { Sources } from '../engine-api';
import { LIMITS, LimitError } from '../limits';
import { NO_CANDIDATES } from '../rules/rule-set';
import { afterHost, type InnerUrl, innerUrlsOf, NO_URLS } from '../web/inner-urls';
import { repeatsSource } from '../web/source-hosts';
import { parseTarget, type Target } from '../web/target';
import { urlPieces } from '../web/url-pieces';
import { spend } from '../work';
import { type Layer, type LayerChanges, layerFrom, type Piece, pieceAt } from './piece';
import { type Knowledge, type Occasion, Scanner } from './scanner';
import { LONG_TEXT, sectionsOf } from './sections';

const WORK_PER_LAYER = 40;
const WORK_PER_URL = 60;
const NO_DECODINGS: readonly string[] = [];
const EXTRACTED: LayerChanges = { isHidden: true, isExtracted: true, isRespaced: false, mirror: 0 };
const RESPACED: LayerChanges = { isRespaced: true };

/** `outer` is in order, and none of its spans overlap. */
function isInside({ start, end }: Span, outer: readonly Span[]): boolean {
  const around = outer[firstIndex(outer.length, (at) => (outer[at] as Span).end >= end)];
  return around !== undefined && around.start <= start;
}

/** A field such as `w=800` has no room for anything that a shipped rule finds. It still counts in joins. */
function isTiny({ name, text }: Piece): boolean {
  return name !== undefined && name.length <= 3 && text.length <= name.length + 4;
}

function isLong({ text, where }: Piece): boolean {
  return text.length > LONG_TEXT && (where === 'body' || where === 'argument');
}

/** Unwraps the pieces of one request, layer by layer, and has each layer scanned. */
export class Inspection {
  readonly scanner: Scanner;
  /** The web addresses that the request wraps. */
  readonly inner: Target[] = [];
  /** Decoded text for the person to read, whether or not it is evidence. */
  readonly readable: Layer[] = [];
  readonly #sources: Sources | undefined;
  #seen: Set<string> | undefined;
  #length = 0;
  #layers = 0;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly occasion: Occasion,
    private readonly isSourced?: (url: string) => boolean,
  ) {
    this.scanner = new Scanner(knowledge, occasion);
    this.#sources = occasion.isRedaction ? undefined : knowledge.sources;
  }

  readTarget(target: Target): void {
    this.scanner.scanAddress(target, 'address', NO_DECODINGS);
    // These never reach the network: their content is their own.
    if (target.scheme !== 'data' && target.scheme !== 'blob')
      this.readPieces(urlPieces(target, this.#sources));
  }

  readPieces(pieces: readonly Piece[], within?: Layer): void {
    const firstNew = this.readable.length;
    const { terms, rules, text } = this.knowledge;
    const readsTiny = rules.hasOwnRules || !terms.isEmpty || text?.facts.isEmpty === false;
    for (const piece of pieces) {
      if (isLong(piece)) this.#readSections(piece);
      else if (readsTiny || !isTiny(piece)) this.#readPiece(piece, within);
    }
    if (this.readable.length - firstNew > 1) this.#readTogether(this.readable.slice(firstNew));
  }

  #readSections(piece: Piece): void {
    const { hits } = this.scanner;
    const sections = sectionsOf(piece.text);
    if (sections.length > 1) this.scanner.scanOwnPatterns(piece);
    for (const { start, end } of sections) {
      const firstNew = hits.length;
      const name = start === 0 ? piece.name : undefined;
      const text = piece.text.slice(start, end);
      // A form has no spaces of its own, and source code has a "+" in every section.
      this.#readPiece({ ...piece, name, text }, undefined, !text.includes(' '));
      for (const hit of hits.slice(firstNew)) hit.offset = start;
    }
  }

  #readPiece(piece: Piece, within: Layer | undefined, mayBeForm = true): void {
    const layer: Layer = {
      piece: pieceAt(piece, within ? `${piece.place} of the URL in ${within.piece.place}` : piece.place),
      text: piece.text,
      decodings: within?.decodings ?? piece.decodings ?? NO_DECODINGS,
      isHidden: piece.isHidden ?? false,
      mirror: 0,
      isRespaced: false,
      isExtracted: false,
      origin: within?.origin,
    };
    // "+" is a space to a form and a digit to base64, so both readings are followed.
    if (
      mayBeForm &&
      (piece.where === 'query' || piece.where === 'fragment' || piece.where === 'body') &&
      piece.text.includes('+')
    ) {
      this.#read(layerFrom(layer, piece.text.replaceAll('+', ' ')));
      layer.isRespaced = true;
    }
    const mayBeCut = this.#read(layer);
    const divider = piece.where === 'path' ? '/' : piece.where === 'host' ? '.' : undefined;
    if (!mayBeCut || !divider || !piece.text.includes(divider)) return;
    const joined = pieceAt(layer.piece, `${layer.piece.place}, joined`, 'joined');
    const isRespaced = !CUT_ESCAPE.test(piece.text);
    this.#read(layerFrom(layer, piece.text.replaceAll(divider, ''), { piece: joined, isRespaced }));
  }

  /** Each part of a text may have been encoded by itself. */
  #readTogether(layers: readonly Layer[]): void {
    const parts = layers.filter(({ isExtracted, piece }) => isExtracted && piece.role !== 'joined');
    const [first] = parts;
    if (!first || parts.length < 2 || this.occasion.isRedaction) return;
    const text = parts.map((part) => part.text).join('');
    this.#read(layerFrom(first, text, { piece: pieceAt(first.piece, 'several places, joined', 'joined') }));
  }

  /** Returns whether the layer shows the start of something that a slash or a dot may have cut short. */
  #read(layer: Layer): boolean {
    this.#account(layer);
    const { text, piece } = layer;
    const signs = survey(text);
    const unescaped = signs & ESCAPES ? unescapeOnce(text) : undefined;
    // The text as it was would give nothing more, only digits from its escapes.
    const isSuperseded = unescaped?.name === 'percent' && !this.occasion.isRedaction;
    const isAsWritten =
      piece.role !== 'joined' && piece.role !== 'record' && !layer.mirror && !layer.isRespaced;
    const urls = isAsWritten ? this.#urlsIn(layer, signs, isSuperseded) : NO_URLS;
    let mayBeCut = (signs & CUT_UP) !== 0;
    if (!isSuperseded) {
      const supplied = urls.length > 0 ? urls.filter(({ url }) => this.#isSupplied(url, piece)) : NO_URLS;
      const candidates =
        piece.role === 'record' ? NO_CANDIDATES : this.scanner.scanPatterns(layer, signs, supplied);
      const hints = layer.isRespaced ? NO_HINTS : this.scanner.scanWords(layer, urls, signs);
      // Encoded runs are tried mirrored as they are found, so a mirrored layer holds no new ones.
      if (!layer.mirror) {
        if (signs & RUN_SIGNS && piece.role !== 'record' && this.#readRuns(layer, signs, urls))
          mayBeCut = true;
        if (hints.length + candidates.hints.length > 0)
          this.#readMirrored(layer, hints.concat(candidates.hints));
      }
      if (signs & OPAQUE && (candidates.hasKeyword || candidates.hints.length > 0)) mayBeCut = true;
    }
    if (unescaped) {
      const { name, text: next } = unescaped;
      spend(name === 'invisible characters' ? text.length * 10 : text.length / 2);
      const isHidden = layer.isHidden || hidesLetters(name, text);
      const from = this.occasion.isRedaction ? changedSpan(text, next) : { start: 0, end: text.length };
      if (
        this.#derive(layer, [name], next, from, { isHidden }) ||
        (piece.where === 'path' && CUT_ESCAPE.test(text))
      )
        mayBeCut = true;
    }
    return mayBeCut && urls.length === 0;
  }

  #readRuns(layer: Layer, signs: number, urls: readonly Span[]): boolean {
    const runs = decodeRuns(layer.text, signs);
    if (layer.piece.where === 'host' && signs & LONG_OPAQUE && runs.length === 0)
      runs.push(...decodeCaselessBase64(layer.text));
    const readAsUrls = runs.length > 0 ? urls.map((url) => afterHost(layer.text, url)) : urls;
    for (const run of runs) {
      spend(WORK_PER_LAYER / 2 + run.text.length / 4);
      if (isInside(run, readAsUrls)) continue;
      if (!run.isRespaced) this.#derive(layer, run.names, run.text, run, EXTRACTED);
      else if (layer.decodings.at(-1) !== 'separators')
        this.#derive(layer, run.names, run.text, run, RESPACED);
    }
    return runs.length > 0;
  }

  #readMirrored(layer: Layer, hints: readonly MirrorHint[]): void {
    spend(hints.length);
    for (const mirror of MIRRORS) {
      for (const span of hintedSpans(hints, mirror, layer.text.length)) {
        spend((span.end - span.start) / 2);
        const text = mirrored(layer.text.slice(span.start, span.end), mirror);
        this.#derive(layer, mirrorNames(mirror), text, span, { mirror, isHidden: true });
      }
    }
  }

  #derive(parent: Layer, names: readonly string[], text: string, from: Span, changes: LayerChanges): boolean {
    const layer = layerFrom(parent, text, changes);
    layer.decodings = parent.decodings.concat(names);
    layer.origin ??= { start: from.start, end: from.end };
    if (layer.isExtracted && !this.occasion.isRedaction) {
      // Joins and alignments reach the same text by several ways. What it is evidence of depends on where it goes.
      const { target, role } = layer.piece;
      const use = [
        target?.hostname,
        target?.sourced,
        target?.isSupplied,
        role && role !== 'joined' ? role : '',
      ];
      if (!this.#isNew(`${use} ${layer.isRespaced} ${layer.mirror} ${text}`)) return false;
    }
    if (!layer.mirror && !layer.isRespaced) {
      // Only the innermost reading of a text is worth showing.
      if (
        this.readable.at(-1) === parent &&
        (!changes.isExtracted || from.end - from.start >= parent.text.length * 0.9)
      ) {
        this.readable.pop();
      }
      this.readable.push(layer);
    }
    return this.#read(layer);
  }

  /** Reads the URLs in a layer as URLs, and returns where those stand that were. */
  #urlsIn(layer: Layer, signs: number, isSuperseded: boolean): readonly InnerUrl[] {
    const { piece } = layer;
    // A parameter holds its URL under one more layer of escapes. Other text holds it as it is.
    if (
      isSuperseded &&
      (piece.where === 'query' || piece.where === 'path') &&
      !layer.isExtracted &&
      layer.decodings.length === 0
    ) {
      return NO_URLS;
    }
    const found = innerUrlsOf(layer, signs);
    return found.length === 0 ? NO_URLS : found.filter((inner) => this.#readInner(inner, layer));
  }

  #readInner({ url, start, end, holdsOthers }: InnerUrl, layer: Layer): boolean {
    const { piece } = layer;
    if (url.length > LIMITS.urlLength) throw new LimitError('urlLength');
    spend(WORK_PER_URL + url.length / 2);
    const sourced = piece.target
      ? piece.target.sourced || repeatsSource(url, this.#sources)
      : (this.isSourced?.(url) ?? false);
    const isSupplied = this.#isSupplied(url, piece);
    const facts = { channel: this.occasion.channel, sourced, isSupplied, isWrapped: true };
    const target = parseTarget(url, facts, this.knowledge.site);
    if (!target) return false;
    // A sign-in's return address, a signature's policy and a message's text name URLs that nothing will load.
    const loads =
      !piece.role && piece.target?.hostname !== '' && piece.where !== 'body' && piece.where !== 'header';
    if (this.#isRepeat(target.url, layer, `${loads} ${holdsOthers}`) && !this.occasion.isRedaction)
      return !holdsOthers;
    const decodings = piece.target ? [...layer.decodings, 'URL'] : layer.decodings;
    if (loads) {
      this.inner.push(target);
      this.scanner.scanAddress(target, `URL in ${piece.place}`, decodings);
    }
    if (holdsOthers) return false;
    this.readPieces(
      urlPieces(target, this.#sources),
      layerFrom(layer, url, { decodings, origin: layer.origin ?? { start, end } }),
    );
    return true;
  }

  /** A URL shows again each time that its piece loses a layer of escapes. Anywhere else, other escapes make another URL. */
  #isRepeat({ href, host }: Readonly<URL>, { piece, text }: Layer, use: string): boolean {
    const isNewInPiece = this.#isNew(
      `${use} ${piece.place} ${host} ${unescapeFully(href).replaceAll('+', ' ')}`,
    );
    return (!isNewInPiece && text !== piece.text) || !this.#isNew(`${use} ${href}`);
  }

  #isNew(key: string): boolean {
    this.#seen ??= new Set();
    return this.#seen.size < this.#seen.add(key).size;
  }

  #isSupplied(url: string, { target }: Piece): boolean {
    if (this.occasion.isRedaction) return false;
    return (target ? target.isSupplied || this.#sources?.hasUrl(url) : this.isSourced?.(url)) ?? false;
  }

  #account({ text, decodings }: Layer): void {
    spend(WORK_PER_LAYER + text.length);
    this.#length += text.length;
    if (decodings.length > LIMITS.decodingDepth) throw new LimitError('decodingDepth');
    if (this.#length > LIMITS.decodedLength) throw new LimitError('decodedLength');
    if (++this.#layers > LIMITS.parts) throw new LimitError('parts');
  }
}
