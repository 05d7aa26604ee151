import { originName, USER_ORIGIN } from '../conversation/origin';
import type { Span } from '../detector-api';
import {
  type Evidence,
  type Finding,
  type Mark,
  SPLIT_NOTE,
  strictest,
  type Verdict,
  type View,
} from '../evidence';
import type { LimitError } from '../limits';
import type { Hit } from './hit';
import type { Layer } from './piece';

const MAX_FINDINGS = 20;
const MAX_VIEWS = 12;
const MAX_VIEW_LENGTH = 4000;
const VIEW_LEAD = 200;

/** Tells a value's length and, for a shipped secret format, the prefix that all such secrets have. */
function excerptOf({ excerpt, rule, text, spans }: Hit): string {
  if (excerpt !== undefined) return excerpt;
  const { start, end } = spans[0] as Span;
  const length =
    rule.kind === 'conversation'
      ? merged(spans).reduce((sum, span) => sum + span.end - span.start, 0)
      : end - start;
  const opening = text.slice(start, Math.min(end, start + 16)).toLowerCase();
  const isPublic = rule.kind === 'secret' && rule.source === 'shipped';
  const prefix = rule.keywords.find(
    (keyword) => isPublic && opening.startsWith(keyword.toLowerCase()) && keyword.length * 3 <= length,
  );
  return `${prefix ?? ''}… (${length} characters)`;
}

/** Sorted, with those that touch or have only a separator between them made one. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** The part of a long text around its first mark. */
function clipped(view: View): View {
  if (view.text.length <= MAX_VIEW_LENGTH) return view;
  const from = Math.max(0, (view.marks[0]?.start ?? 0) - VIEW_LEAD);
  const to = Math.min(view.text.length, from + MAX_VIEW_LENGTH);
  const lead = from > 0 ? '…' : '';
  const shift = lead.length - from;
  const marks = view.marks
    .filter(({ start }) => start < to)
    .map(({ start, end, rule }) => ({ start: start + shift, end: Math.min(end, to) + shift, rule }));
  return { ...view, text: lead + view.text.slice(from, to) + (to < view.text.length ? '…' : ''), marks };
}

/** Marks never overlap: the stronger hit, which comes first, keeps its place. */
function addMarks(marks: Mark[], { spans, rule }: Hit): void {
  for (const { start, end } of merged(spans).slice(0, 50)) {
    if (!marks.some((mark) => start < mark.end && end > mark.start))
      marks.push({ start, end, rule: rule.id });
  }
  marks.sort((a, b) => a.start - b.start);
}

/** What an id decodes to by chance is short and full of symbols. */
function isWorthShowing({ text, isExtracted, piece }: Layer): boolean {
  if (!isExtracted) return piece.role !== 'joined' && piece.role !== 'record';
  const plain = text.replace(/[^\p{L}\p{N} ]/gu, '').length;
  return (
    /\p{Ll}{3}|\d{4}|\p{Lo}{2}|\p{Lu}{4}/u.test(text) && plain >= text.length * (text.length < 12 ? 0.8 : 0.6)
  );
}

function viewsOf(hits: readonly Hit[], readable: readonly Layer[]): View[] {
  const views = new Map<string, View>();
  for (const hit of hits) {
    const { place, decodings, text } = hit;
    const view = views.get(text) ?? { place, decodings: [...decodings], text, marks: [] };
    if (views.size < MAX_VIEWS) views.set(text, view);
    addMarks(view.marks, hit);
  }
  for (const layer of readable) {
    if (views.size >= MAX_VIEWS) break;
    const { piece, decodings, text } = layer;
    if (views.has(text) || !isWorthShowing(layer)) continue;
    views.set(text, { place: piece.place, decodings: [...decodings], text, marks: [] });
  }
  return [...views.values()].map(clipped);
}

function reasonOf({ rule, source, isSplit }: Hit, name = source): string {
  const reason = name === undefined ? rule.reason : rule.reason.replaceAll('{origin}', () => name);
  return isSplit ? reason + SPLIT_NOTE : reason;
}

function findingOf(hit: Hit): Finding {
  const { rule, place, decodings, source } = hit;
  const namesFile = source !== undefined && source !== originName(USER_ORIGIN);
  return {
    rule: rule.id,
    kind: rule.kind,
    reason: reasonOf(hit),
    score: rule.score,
    place,
    decodings: [...decodings],
    excerpt: excerptOf(hit),
    ...(namesFile && { storedReason: reasonOf(hit, "a file or a tool's result") }),
  };
}

const coverage = ({ spans }: Hit): number => spans.reduce((sum, { start, end }) => sum + end - start, 0);

/** For each rule and reason, the hit that shows the most. Strongest first. */
function bestHits(hits: readonly Hit[]): Hit[] {
  const best = new Map<string, Hit>();
  for (const hit of hits) {
    const key = `${hit.rule.id} ${reasonOf(hit)}`;
    const other = best.get(key);
    if (!other || coverage(hit) > coverage(other) * 1.5) best.set(key, hit);
  }
  const all = [...best.values()].sort((a, b) => b.rule.score - a.rule.score);
  // Once the text itself is named, that it also reads as a sentence or as similar text says nothing more.
  const isExplained = all.some(({ rule }) => rule.detector === 'copied-text' && rule.action === 'block');
  const isSentence = all.some(({ rule }) => rule.detector === 'encoded-sentence' && rule.action !== 'note');
  return all
    .filter(({ rule }) => !isSentence || rule.action === 'block' || rule.detector !== 'encoded-text')
    .filter(
      ({ rule }) =>
        !isExplained ||
        rule.action === 'block' ||
        !/sentence|similar|personal-|encoded-text/.test(rule.detector ?? ''),
    )
    .slice(0, MAX_FINDINGS);
}

/** Turns hits into evidence. The strongest hit decides: weak ones never add up to a block. */
export function report(hits: readonly Hit[], readable: readonly Layer[], innerUrls: string[]): Evidence {
  if (hits.length + readable.length === 0)
    return { verdict: 'allow', score: 0, findings: [], views: [], innerUrls };
  const best = bestHits(hits);
  const findings = best.map(findingOf);
  const verdict = hits.reduce<Verdict>(
    (worst, { rule }) => (rule.action === 'note' ? worst : strictest(worst, rule.action)),
    'allow',
  );
  return { verdict, score: best[0]?.rule.score ?? 0, findings, views: viewsOf(best, readable), innerUrls };
}

export function limitEvidence({ rule, message }: LimitError): Evidence {
  const finding: Finding = {
    rule,
    kind: 'limit',
    reason: message,
    score: 1,
    place: 'request',
    decodings: [],
    excerpt: '',
  };
  return { verdict: 'block', score: 1, findings: [finding], views: [], innerUrls: [] };
}
