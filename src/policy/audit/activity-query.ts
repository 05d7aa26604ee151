import { getDomain } from 'tldts';
import * as v from 'valibot';
import { VERDICTS, type Verdict } from '../../engine/evidence';
import { CHANNELS, type Channel } from '../../engine/request';
import { parseUrl } from '../address';
import { type ActivityEntry, type ActivityRecord, DECIDERS, type DecidedBy } from './activity-entry';
import { type News, newsOf } from './activity-news';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const BAR_SIZES = [
  ...[1, 5, 15].map((minutes) => minutes * MINUTE_MS),
  ...[1, 3, 6].map((hours) => hours * HOUR_MS),
  ...[1, 2, 7, 28].map((days) => days * DAY_MS),
];
const WIDEST_BAR = 364 * DAY_MS;
const MIN_BARS = 30;
const MAX_BARS = 60;
const TOP_DESTINATIONS = 5;

export const OUTCOMES = [...VERDICTS, 'sent', 'seen', 'harmless', 'change'] as const;
export type LoggedOutcome = (typeof OUTCOMES)[number];

export const ActivityFilterSchema = v.object({
  /** Every word must occur, in any letter case. An address also finds the records in which it is masked. */
  search: v.optional(v.string()),
  outcome: v.optional(v.picklist(OUTCOMES)),
  site: v.optional(v.string()),
  host: v.optional(v.string()),
  channel: v.optional(v.picklist(CHANNELS)),
  decidedBy: v.optional(v.picklist(DECIDERS)),
  /** Only what is at most this old. */
  hours: v.optional(v.number()),
});
export type ActivityFilter = v.InferOutput<typeof ActivityFilterSchema>;

/** As much of a record as filters and the chart need, so that the whole log fits in memory. */
export interface ActivityRow {
  seq: number;
  at: number;
  outcome: LoggedOutcome;
  count: number;
  text: string;
  site?: string;
  host?: string;
  channel?: Channel;
  decidedBy?: DecidedBy;
  news?: News;
}

export type Tally = Record<Verdict, number>;

export interface ActivitySummary {
  totals: Tally;
  barMs: number;
  bars: (Tally & { start: number })[];
  destinations: (Tally & { host: string })[];
}

/** Record numbers from `newest` down to `oldest`. A whole log is one run, which keeps messages small. */
export type Run = [newest: number, oldest: number];

/** The host of a redacted URL, which need not parse and may follow a tool's name. Anything else stands for itself. */
export function hostOfDestination(destination: string): string {
  return (
    /(?:^| )(?:[a-z][\w+.-]*:\/\/(?:[^/?# ]*@)?|mailto:…@)([^/?# ]+)/i.exec(destination)?.[1] ??
    destination.replace(/\?.*/s, '')
  );
}

/** What a rule about this destination could name: its host, or what follows the last masked label. */
export function ruleHostOf(destination: string): string | undefined {
  if (!destination.includes('://')) return undefined;
  const labels = hostOfDestination(destination).split('.');
  const masked = labels.findLastIndex((label) => !/^([\w-]+|\[[\da-f:]+\])(:\d+)?$/i.test(label));
  const host = labels.slice(masked + 1).join('.');
  return masked < 0 || getDomain(host, { allowPrivateDomains: true }) ? host : '';
}

/** A server's tool call that Sluice only watched was `sent` if anything stood against it, and is `harmless` otherwise. */
export function outcomeOf(entry: ActivityEntry): LoggedOutcome {
  if (entry.kind === 'change') return 'change';
  if (entry.basis !== 'gate-down' && entry.basis !== 'watched') return entry.verdict;
  if (entry.verdict === 'allow') return 'harmless';
  return entry.basis === 'watched' ? 'sent' : 'seen';
}

export function rowOf({ seq, at, entry }: ActivityRecord): ActivityRow {
  const row = { seq, at: Date.parse(at), site: entry.site, news: newsOf(entry) };
  if (entry.kind === 'change') {
    return { ...row, outcome: 'change', count: 1, text: [entry.summary, entry.site].join(' ').toLowerCase() };
  }
  const evidence = entry.findings.flatMap((finding) => [finding.rule, finding.reason]);
  return {
    ...row,
    outcome: outcomeOf(entry),
    count: entry.count ?? 1,
    text: [entry.destination, entry.site, entry.error, ...evidence].join(' ').toLowerCase(),
    host: hostOfDestination(entry.destination),
    channel: entry.channel,
    decidedBy: entry.decidedBy,
  };
}

export function isUnfiltered(filter: ActivityFilter): boolean {
  return !Object.values(filter).some(Boolean);
}

function wordsOf(search: string | undefined): string[] {
  return search?.toLowerCase().match(/\S+/g) ?? [];
}

/** A search word as a URL, if it is one or is a host name with a dot. */
function addressIn(word: string): URL | undefined {
  const url = parseUrl(word.includes('://') ? word : `https://${word}`);
  return url && (word.includes('://') || getDomain(url.hostname)) ? url : undefined;
}

/** Whether a logged host, such as `….example.net:8080`, can stand for this address. Its domain must be readable. */
function mayBeHost(logged: string | undefined, { hostname, port }: URL): boolean {
  if (!logged?.includes(getDomain(hostname) ?? hostname) || (port && !logged.endsWith(`:${port}`)))
    return false;
  const parts = logged.replace(/:\d+$/, '').split('…');
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  return parts.length === 1 ? first === hostname : hostname.startsWith(first) && hostname.endsWith(last);
}

/** Whether a search names a subdomain or a path, which records leave out. It then finds more than it names. */
export function searchesMaskedPart(search: string | undefined): boolean {
  return wordsOf(search).some((word) => {
    const url = addressIn(word);
    return (
      !!url &&
      (url.hostname !== (getDomain(url.hostname) ?? url.hostname) || url.pathname + url.search !== '/')
    );
  });
}

export function matcherFor(filter: ActivityFilter, now: number): (row: ActivityRow) => boolean {
  const words = wordsOf(filter.search).map((word) => ({ word, url: addressIn(word) }));
  const fields = (['outcome', 'site', 'host', 'channel', 'decidedBy'] as const).filter(
    (name) => filter[name],
  );
  const since = filter.hours ? now - filter.hours * HOUR_MS : 0;
  return (row) =>
    row.at >= since &&
    fields.every((name) => row[name] === filter[name]) &&
    words.every(({ word, url }) => row.text.includes(word) || (!!url && mayBeHost(row.host, url)));
}

/** `rows` are oldest first; the runs come newest first. */
export function runsOf(rows: readonly ActivityRow[]): Run[] {
  const runs: Run[] = [];
  for (const { seq } of rows) {
    const run = runs.at(-1);
    if (run?.[0] === seq - 1) run[0] = seq;
    else runs.push([seq, seq]);
  }
  return runs.reverse();
}

export function seqsOf(runs: readonly Run[]): number[] {
  const seqs: number[] = [];
  for (const [newest, oldest] of runs) for (let seq = newest; seq >= oldest; seq--) seqs.push(seq);
  return seqs;
}

export function totalOf(tally: Tally): number {
  return tally.allow + tally.ask + tally.block;
}

function isVerdict(outcome: LoggedOutcome): outcome is Verdict {
  return VERDICTS.some((verdict) => verdict === outcome);
}

/** Counts the decisions among `rows`. Bars start on round local times, `utcOffsetMs` ahead of UTC. */
export function summarise(rows: readonly ActivityRow[], now: number, utcOffsetMs = 0): ActivitySummary {
  const none = (): Tally => ({ allow: 0, ask: 0, block: 0 });
  let first = now;
  let last = now;
  for (const { at, outcome } of rows) {
    if (!isVerdict(outcome)) continue;
    first = Math.min(first, at);
    last = Math.max(last, at);
  }
  const barMs = BAR_SIZES.find((size) => (last - first) / size < MAX_BARS - 1) ?? WIDEST_BAR;
  const barOf = (time: number): number => Math.floor((time + utcOffsetMs) / barMs);
  const firstBar = Math.min(barOf(first), barOf(last) - MIN_BARS + 1);
  const bars = Array.from({ length: barOf(last) - firstBar + 1 }, (_, index) => ({
    start: (firstBar + index) * barMs - utcOffsetMs,
    ...none(),
  }));
  const totals = none();
  const hosts = new Map<string, Tally & { host: string }>();
  for (const { at, outcome, count, host = '' } of rows) {
    if (!isVerdict(outcome)) continue;
    const ofHost = hosts.get(host) ?? { host, ...none() };
    hosts.set(host, ofHost);
    ofHost[outcome] += count;
    totals[outcome] += count;
    const bar = bars[barOf(at) - firstBar];
    if (bar) bar[outcome] += count;
  }
  const destinations = [...hosts.values()].sort((a, b) => totalOf(b) - totalOf(a)).slice(0, TOP_DESTINATIONS);
  return { totals, barMs, bars, destinations };
}
