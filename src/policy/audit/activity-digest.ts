import type { GivenAnswer, News } from './activity-news';
import type { ActivityRow } from './activity-query';

/** Requests to one destination that follow one another this closely belong to one attempt, or to one question. */
const SAME_EVENT_MS = 60_000;
const MAX_DESTINATIONS = 200;
const MAX_REASONS = 3;

export const COUNTED = ['stopped', 'out', 'unsure', 'asked'] as const;
export type Counts = Record<(typeof COUNTED)[number], number>;

export interface DigestAnswer extends GivenAnswer {
  at: number;
  undone?: boolean;
}

export interface DestinationDigest extends Counts {
  site: string;
  host: string;
  lastAt: number;
  /** What its leaks carried, the latest first. */
  reasons: string[];
  /** The latest first. */
  answers: DigestAnswer[];
}

export interface Digest {
  totals: Counts;
  /** Those with a leak that got out first, then those with one that was stopped, and then the latest. */
  destinations: DestinationDigest[];
  omitted: number;
}

/** One attempt or one question, however many requests and records it made. */
interface Episode {
  lastAt: number;
  asked: boolean;
  isAnswered: boolean;
  leak?: 'stopped' | 'out' | 'unsure';
  reasons: string[];
}

interface Group {
  site: string;
  host: string;
  episodes: Episode[];
  answers: DigestAnswer[];
}

type RequestNews = Exclude<News, { type: 'undone' }>;

const hasLeft = (fate: string | undefined): boolean => fate === 'out' || fate === 'unsure';

function episodeFor({ episodes }: Group, news: RequestNews, at: number): Episode {
  const last = episodes.at(-1);
  // An answer may come long after its question, and a leak that was stopped stays stopped if another gets out.
  const belongs =
    news.type === 'answered'
      ? last &&
        (last.asked || last.leak === 'stopped') &&
        (!last.isAnswered || at - last.lastAt < SAME_EVENT_MS)
      : last && at - last.lastAt < SAME_EVENT_MS && hasLeft(news.type) === hasLeft(last.leak);
  if (last && belongs) return last;
  const episode = { lastAt: at, asked: news.type === 'answered', isAnswered: false, reasons: [] };
  episodes.push(episode);
  return episode;
}

/** What an answer makes of the leak that its request showed signs of. */
function leakAfter({ answer, verdict }: GivenAnswer, leak: Episode['leak']): Episode['leak'] {
  if (verdict === 'block') return leak ?? 'stopped';
  // On weaker evidence Sluice only asks, and a yes says that it was no leak.
  const overrides = answer === 'override' || (answer === undefined && leak === 'stopped');
  return overrides ? 'out' : leak;
}

function note(group: Group, news: RequestNews, at: number): void {
  const episode = episodeFor(group, news, at);
  episode.lastAt = at;
  if (news.type === 'asked' || news.type === 'unanswered') episode.asked = true;
  else if (news.type !== 'answered') episode.leak = episode.leak === 'out' ? 'out' : news.type;
  else {
    const { given, reasons } = news;
    episode.isAnswered = true;
    if (reasons.length > 0) episode.leak = leakAfter(given, episode.leak);
    // One press may answer many requests.
    const last = group.answers.at(-1);
    const repeats =
      last && last.undoId === given.undoId && last.answer === given.answer && at - last.at < SAME_EVENT_MS;
    if (!repeats) group.answers.push({ ...given, at });
  }
  if (episode.leak)
    episode.reasons = [...new Set([...episode.reasons, ...news.reasons])].slice(0, MAX_REASONS);
}

function summaryOf({ site, host, episodes, answers }: Group, undone: ReadonlySet<string>): DestinationDigest {
  const leaks = (leak: Episode['leak']): number => episodes.filter((each) => each.leak === leak).length;
  return {
    ...{ site, host, stopped: leaks('stopped'), out: leaks('out'), unsure: leaks('unsure') },
    asked: episodes.filter(({ asked }) => asked).length,
    lastAt: episodes.at(-1)?.lastAt ?? 0,
    reasons: [...new Set(episodes.toReversed().flatMap(({ reasons }) => reasons))].slice(0, MAX_REASONS),
    answers: answers.toReversed().map((answer) => ({ ...answer, undone: undone.has(answer.undoId ?? '') })),
  };
}

/** The leaks, questions and answers among `rows`, which are oldest first, by chat and destination. */
export function digestOf(rows: readonly ActivityRow[]): Digest {
  const groups = new Map<string, Group>();
  const undone = new Set<string>();
  for (const { news, at, site = '', host = '' } of rows) {
    if (news?.type === 'undone') undone.add(news.undoId);
    else if (news) {
      const key = `${site} ${host}`;
      const group = groups.get(key) ?? { site, host, episodes: [], answers: [] };
      groups.set(key, group);
      note(group, news, at);
    }
  }
  const rank = ({ out, unsure, stopped }: Counts): number => (out + unsure > 0 ? 2 : Math.sign(stopped));
  const all = [...groups.values()]
    .map((group) => summaryOf(group, undone))
    .sort((a, b) => rank(b) - rank(a) || b.lastAt - a.lastAt);
  const totals: Counts = { stopped: 0, out: 0, unsure: 0, asked: 0 };
  for (const destination of all) for (const name of COUNTED) totals[name] += destination[name];
  return {
    totals,
    destinations: all.slice(0, MAX_DESTINATIONS),
    omitted: Math.max(0, all.length - MAX_DESTINATIONS),
  };
}
