import { addHint, MIRRORS, type MirrorHint, mirrored, REVERSED } from '../decode/mirror';
import { CUT_UP, digitsIn, LONG_OPAQUE } from '../decode/survey';
import type { Span } from '../detector-api';
import { KeywordAutomaton } from '../regex/keyword-automaton';
import type { PatternRunner } from '../regex/pattern-runner';
import { literalPattern } from '../text-search';
import { isToolDetector } from '../tools/signal';
import { ADDRESS_DETECTORS, type AddressDetector } from '../web/address-detectors';
import { HostList } from '../web/host-list';
import { PageList } from '../web/page-list';
import { PAYLOAD_DETECTORS, type PayloadDetector } from '../web/payload-detectors';
import { CONTEXT_DETECTORS, type ContextDetector, TEXT_DETECTORS, VALIDATORS } from './built-ins';
import { isExcepted } from './exceptions';
import type { MergedRules } from './merge-rules';
import { DATA_PLACES, type DataPlace, type Place } from './places';
import type { Rule } from './rule';

interface PayloadRule {
  rule: Rule;
  detect: PayloadDetector;
}

interface Keyword {
  rule: Rule;
  mirror: number;
  isShort: boolean;
  /** Two or three characters that start a shipped format of long tokens, and are in many a path too. */
  isPrefix: boolean;
  /** Set for a keyword outside ASCII, which the automaton only approximates. */
  confirm?: string;
}

export interface Candidates {
  /** The rules whose gates the text passes. */
  rules: Rule[];
  hints: MirrorHint[];
  hasKeyword: boolean;
}

export const NO_CANDIDATES: Candidates = { rules: [], hints: [], hasKeyword: false };

/** Shorter ones, once mirrored, are in too many ordinary words. */
const MIN_MIRRORED_KEYWORD = 3;

const isAt = (text: string, end: number, keyword: string): boolean =>
  text
    .slice(Math.max(0, end - keyword.length), end)
    .toUpperCase()
    .endsWith(keyword.toUpperCase());

/** The answers of `hasSymbols` for the last long text, which may have a rule's keyword many times. */
let lastAsked = { text: '', answers: new Map<string, boolean>() };

function hasSymbols(text: string, { symbols }: Rule): boolean {
  if (symbols === '') return true;
  if (symbols.length === 1 && text.length < 256) return text.includes(symbols);
  if (text !== lastAsked.text) lastAsked = { text, answers: new Map() };
  const answer = lastAsked.answers.get(symbols) ?? [...symbols].every((symbol) => text.includes(symbol));
  lastAsked.answers.set(symbols, answer);
  return answer;
}

function patternOf({ pattern, keywords }: Rule): string {
  return pattern ?? `(?i)${keywords.map(literalPattern).join('|')}`;
}

/** Each keyword of the rules, as it is written and under each mirror. */
function keywordsOf(rules: readonly Rule[]): [string, Keyword][] {
  // Every wake pays for this, and one long text is mirrored much faster than thousands of short ones.
  const all = rules.flatMap(({ keywords }) => keywords).join('\n');
  const images = MIRRORS.map((mirror) => mirrored(all, mirror));
  const entries: [string, Keyword][] = [];
  let end = -1;
  const add = (rule: Rule, keyword: string): void => {
    const start = end + 1;
    end = start + keyword.length;
    const confirm = /[^\0-\x7f]/.test(keyword) ? keyword : undefined;
    const isShort = keyword.length < 5;
    const isPrefix = rule.source === 'shipped' && keyword.length <= 3 && /[a-z]/.test(keyword);
    entries.push([keyword, { rule, mirror: 0, isShort, isPrefix, confirm }]);
    if (keyword.length < MIN_MIRRORED_KEYWORD && keyword !== '@') return;
    MIRRORS.forEach((mirror, index) => {
      const from = mirror & REVERSED ? all.length - end : start;
      const image = (images[index] as string).slice(from, from + keyword.length);
      entries.push([image, { rule, mirror, isShort, isPrefix, confirm: undefined }]);
    });
  };
  rules.forEach((rule) => {
    for (const keyword of rule.keywords) add(rule, keyword);
  });
  return entries;
}

/** The rules in force, sorted by what they look at, so that a request meets only those that can match it. */
export class RuleSet {
  readonly addressRules: [Rule, AddressDetector][] = [];
  readonly payloadRules = Object.fromEntries(
    DATA_PLACES.map((place) => [place, [] as PayloadRule[]]),
  ) as Record<DataPlace, PayloadRule[]>;
  readonly toolRules: Rule[] = [];
  readonly commandRules: Rule[] = [];
  readonly contextRules = Object.fromEntries(CONTEXT_DETECTORS.map((name) => [name, [] as Rule[]])) as Record<
    ContextDetector,
    Rule[]
  >;
  readonly hostRules = new HostList<Rule>();
  readonly quietHosts = new HostList<true>();
  /** Whether an entry covers subdomains. */
  readonly #searchHosts = new HostList<boolean>();
  readonly quietPages: PageList;
  /** The places that some pattern or text detector looks at. */
  readonly places = new Set<Place>();
  /** Whether some rule looks at the arguments of tool calls that send nothing. */
  readonly readsLocalArguments: boolean;
  readonly hasOwnRules: boolean;
  readonly #automaton: KeywordAutomaton<Keyword>;
  readonly #withoutKeywords: Rule[] = [];

  constructor(
    { rules, quietHosts, searchHosts, quietPages }: Omit<MergedRules, 'thresholds' | 'tuning'>,
    private readonly runner: PatternRunner,
  ) {
    for (const host of quietHosts) this.quietHosts.add(host, true);
    for (const host of searchHosts) this.#searchHosts.add(host, host.startsWith('*.'));
    this.quietPages = new PageList(quietPages);
    const withKeywords: Rule[] = [];
    for (const rule of rules) {
      if (!rule.enabled || (rule.score === 0 && rule.action !== 'allow') || this.#sort(rule)) continue;
      for (const place of rule.where) this.places.add(place);
      if (rule.keywords.length === 0) this.#withoutKeywords.push(rule);
      else withKeywords.push(rule);
    }
    this.readsLocalArguments = rules.some(
      ({ kind, tools, where, detector, commands }) =>
        (kind === 'tool' || tools) && !commands && where.includes('argument') && !isToolDetector(detector),
    );
    this.#withoutKeywords.sort((a, b) => a.digits - b.digits);
    this.hasOwnRules = rules.some(({ source }) => source !== 'shipped');
    this.#automaton = new KeywordAutomaton(keywordsOf(withKeywords));
  }

  isSearchHost(hostname: string, port: string): boolean {
    return (
      this.#searchHosts.find(hostname.replace(/^www\./, ''), port, false).length > 0 ||
      this.#searchHosts.find(hostname, port).includes(true)
    );
  }

  /** `signs` is the text's survey. */
  candidates(text: string, where: Place, signs: number): Candidates {
    const digits = digitsIn(signs);
    let found = NO_CANDIDATES;
    this.#automaton.each(text, ({ rule, mirror, isShort, isPrefix, confirm }, end) => {
      if (digits < rule.digits || !rule.where.includes(where) || !hasSymbols(text, rule)) return;
      // Short keywords turn up mirrored in the words of any path, but then no long value goes with them.
      if (
        mirror &&
        isShort &&
        (where === 'path' || where === 'host') &&
        (rule.kind === 'personal' || !(signs & LONG_OPAQUE))
      )
        return;
      if (
        isPrefix &&
        (where === 'path' || mirror) &&
        !(signs & (LONG_OPAQUE | CUT_UP) && (mirror || end + 16 <= text.length))
      )
        return;
      if (found === NO_CANDIDATES) found = { rules: [], hints: [], hasKeyword: false };
      if (mirror) addHint(found.hints, mirror, end);
      else if (!found.rules.includes(rule) && (!confirm || isAt(text, end, confirm))) {
        found.rules.push(rule);
        found.hasKeyword ||= rule.kind !== 'personal';
      }
    });
    for (const rule of this.#withoutKeywords) {
      if (rule.digits > digits) break;
      if (!rule.where.includes(where) || !hasSymbols(text, rule)) continue;
      if (found === NO_CANDIDATES) found = { rules: [], hints: [], hasKeyword: false };
      found.rules.push(rule);
    }
    return found;
  }

  /** Up to `limit` values that the rule finds in the text. */
  match(rule: Rule, text: string, where: Place, limit: number): readonly Span[] {
    const detector = TEXT_DETECTORS.get(rule.detector ?? '');
    const detected = detector?.(text, rule.options, where);
    if (detected?.length === 0) return detected;
    const validator = VALIDATORS.get(rule.validate ?? '');
    const spans: Span[] = [];
    const visit = ({ start, end }: Span, match?: string): boolean => {
      const value = text.slice(start, end);
      const isValid = !validator || validator(value, { text, start, end, where });
      if (isValid && !isExcepted(rule, value, match ?? value, this.runner)) spans.push({ start, end });
      return spans.length < limit;
    };
    if (detected) detected.every((span) => visit(span));
    else this.runner.each(patternOf(rule), text, visit, rule.group);
    return spans;
  }

  /** Files a rule that does not look at text, and says whether it was one. */
  #sort(rule: Rule): boolean {
    const name = rule.detector ?? '';
    const onAddress = ADDRESS_DETECTORS.get(name);
    const onPayload = PAYLOAD_DETECTORS.get(name);
    if (rule.hosts) for (const host of rule.hosts) this.hostRules.add(host, rule);
    else if (rule.commands) this.commandRules.push(rule);
    else if (onAddress) this.addressRules.push([rule, onAddress]);
    else if (onPayload) {
      for (const place of DATA_PLACES)
        if (rule.where.includes(place)) this.payloadRules[place].push({ rule, detect: onPayload });
    } else if (isToolDetector(name)) this.toolRules.push(rule);
    else if (Object.hasOwn(this.contextRules, name)) this.contextRules[name as ContextDetector].push(rule);
    else return false;
    return true;
  }
}

/** Frees the patterns that only these rules use. Shipped ones stay compiled for the next engine. */
export function releasePatterns(rules: readonly Rule[], runner: PatternRunner): void {
  for (const rule of rules) {
    if (rule.source === 'shipped') continue;
    if (!rule.detector && !rule.hosts && !rule.commands) runner.release(patternOf(rule));
    for (const pattern of [...(rule.except?.values ?? []), ...(rule.except?.matches ?? [])])
      runner.release(pattern);
  }
}
