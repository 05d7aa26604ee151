import type { ProtectedTerms } from '../conversation/protected-terms';
import { Skeleton } from '../conversation/skeleton';
import type { TextIndex } from '../conversation/text-index';
import type { Span } from '../detector-api';
import type { Channel } from '../request';
import type { Rule } from '../rules/rule';
import type { Place } from '../rules/rule-schema';
import type { RuleSet } from '../rules/rule-set';
import type { Target } from '../web/target';
import { isMessage } from '../web/url-pieces';
import { matchConversation, type Purpose } from './conversation-hits';
import type { Hit } from './hit';
import type { Layer } from './piece';

/** What an inspection judges by. */
export interface Knowledge {
  rules: RuleSet;
  terms: ProtectedTerms;
  text?: TextIndex;
  site?: string;
}

export interface Occasion {
  channel: Channel;
  /** In lower case. */
  tool?: string;
  /** A tool call that names no URL. */
  hasNoDestination?: boolean;
  /** A tool call that stays on the machine. */
  isLocal?: boolean;
  /** Every value must be found, since all are to be masked. */
  isRedaction?: boolean;
}

const MARKS_PER_RULE = 16;

const skeleton = new Skeleton();

function blanked(text: string, spans: readonly Span[]): string {
  let result = '';
  for (const { start, end } of spans) result += text.slice(result.length, start) + ' '.repeat(end - start);
  return result + text.slice(result.length);
}

/** Holds one text or address against the rules, and collects what they find. It decodes nothing. */
export class Scanner {
  readonly hits: Hit[] = [];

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
      const text = target.url.host || `${target.scheme}:`;
      this.hits.push({ rule, place, decodings, text, spans: [{ start: 0, end: text.length }], excerpt });
    };
    for (const [rule, detect] of rules.addressRules) add(rule, detect(target));
    for (const rule of rules.hostRules.find(target.hostname, target.port)) {
      if (rule.action !== 'allow' && !target.isOwn) add(rule, 'listed host');
    }
    if (rules.places.has('url')) this.scanWhole(target.url.href, 'url', place);
  }

  /** For the places that rules see undecoded. */
  scanWhole(text: string, where: Place, place: string): void {
    const { rules } = this.knowledge;
    if (!rules.places.has(where)) return;
    for (const rule of rules.candidates(text, where).rules) {
      const spans = this.applies(rule) ? rules.match(rule, text, where, MARKS_PER_RULE) : [];
      if (spans.length > 0) this.hits.push({ rule, place, decodings: [], text, spans });
    }
  }

  /**
   * `urls` are read as URLs afterwards, so only patterns look at them here.
   * Returns the mirrors, as bits, under which the layer should be read again.
   */
  scanLayer(layer: Layer, urls: readonly Span[]): number {
    const mirrors = this.#scanPatterns(layer);
    if (layer.isRespaced) return mirrors;
    const outside = urls.length > 0 ? { ...layer, text: blanked(layer.text, urls) } : layer;
    const purpose = this.#purposeOf(layer);
    for (const [rule, detect] of this.knowledge.rules.payloadRules) {
      if (!rule.where.includes(layer.piece.where) || (purpose && rule.detector === 'sentence')) continue;
      this.#add(rule, layer, detect(outside, rule.options));
    }
    return mirrors | this.#scanPrivateText(layer, outside, purpose);
  }

  #scanPatterns(layer: Layer): number {
    const { rules } = this.knowledge;
    const { text, piece, isExtracted } = layer;
    if (piece.role === 'credential' && !isExtracted) return 0;
    const { rules: candidates, mirrors } = rules.candidates(text, piece.where);
    const limit = this.occasion.isRedaction ? Number.POSITIVE_INFINITY : MARKS_PER_RULE;
    for (const rule of candidates) {
      if (rule.kind === 'personal' && !this.#mayBePersonal(layer, rule)) continue;
      if (this.applies(rule)) this.#add(rule, layer, rules.match(rule, text, piece.where, limit));
    }
    return mirrors;
  }

  /** Ids and dates that were joined or mirrored look like phone and card numbers by chance. */
  #mayBePersonal({ piece, mirror, isExtracted, isRespaced }: Layer, rule: Rule): boolean {
    if (isExtracted && !mirror) return true;
    if (piece.role && piece.role !== 'joined') return false;
    if (mirror) return piece.where !== 'path' && rule.keywords.length > 0;
    return !(isRespaced || piece.role === 'joined') || piece.where !== 'path';
  }

  #scanPrivateText(layer: Layer, outside: Layer, purpose: Purpose): number {
    const { rules, terms, text: index } = this.knowledge;
    const { piece } = layer;
    const isCompared = index !== undefined && index.length > 0 && !piece.target?.sourced;
    if (!isCompared && terms.isEmpty) return 0;
    skeleton.fill(outside.text);
    let mirrors = 0;
    if (!terms.isEmpty) {
      const found = terms.find(skeleton);
      mirrors = found.mirrors;
      for (const rule of rules.contextRules['protected-term']) this.#addWhere(rule, layer, found.spans);
    }
    if (!isCompared) return mirrors;
    const found = matchConversation(outside, skeleton, index, purpose);
    for (const { likeness, origin, spans } of found.matches) {
      for (const rule of rules.contextRules[`${likeness}-text`]) {
        this.#addWhere(
          rule,
          layer,
          spans,
          rule.reason.replaceAll('{origin}', () => origin),
        );
      }
    }
    return mirrors | found.mirrors;
  }

  #purposeOf({ piece }: Layer): Purpose {
    const { target } = piece;
    if (!target) return this.occasion.hasNoDestination ? 'task' : undefined;
    if (piece.role === 'quote') return 'sharing';
    if (target.channel !== 'link' && target.channel !== 'tool') return undefined;
    if (piece.where === 'host' || piece.where === 'userinfo') return undefined;
    const host = target.hostname.replace(/^www\./, '');
    const isSearch = this.knowledge.rules.searchHosts.find(host, target.port, false).length > 0;
    return isSearch || isMessage(target) ? 'sharing' : undefined;
  }

  #addWhere(rule: Rule, layer: Layer, spans: readonly Span[], reason?: string): void {
    if (rule.where.includes(layer.piece.where)) this.#add(rule, layer, spans, reason);
  }

  #add(rule: Rule, layer: Layer, spans: readonly Span[], reason?: string): void {
    if (spans.length === 0 || !this.applies(rule)) return;
    const { piece, decodings, text, origin } = layer;
    this.hits.push({ rule, place: piece.place, decodings, text, spans, reason, origin });
  }
}
