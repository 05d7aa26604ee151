import type { Span } from '../detector-api';
import type { DataPlace } from '../rules/places';
import type { Rule } from '../rules/rule';
import { holdsText } from '../text-search';
import type { Target } from '../web/target';
import { spend } from '../work';
import type { Hit } from './hit';
import { merged } from './report';

/** Evidence that several requests make together, and which of them. */
export interface SharedHit {
  hit: Hit;
  members: readonly Target[];
}

/** One value from each of several requests, put end to end with `glue` between them. */
export interface Join {
  where: DataPlace;
  values: readonly string[];
  members: readonly Target[];
  glue: string;
}

interface Match {
  text: string;
  carriers: readonly Target[];
}

/** A value that adds fewer characters than this to a match continues it by chance. */
const MIN_SHARE = 4;
/** More than the stray characters that a plain value decodes to beside an encoded one. */
const WORD = /\p{Ll}{4}|\p{Lu}{4}|\p{Lo}{2}|\d{4}/u;
/** A match is recognised by its start, since a join leaves out what looks like a file's ending. */
const OPENING = 12;
const GAP = ' … ';

/** What each rule has matched so far, and in which requests. */
export class KnownMatches {
  readonly #byRule = new Map<Rule, Match[]>();

  add({ rule, text, spans }: Hit, carriers: readonly Target[]): void {
    const matches = this.#byRule.get(rule) ?? [];
    this.#byRule.set(rule, matches);
    for (const { start, end } of merged(spans)) matches.push({ text: text.slice(start, end), carriers });
  }

  /** The rule's matches in any of these requests. */
  carriedBy(rule: Rule, members: readonly Target[]): Match[] {
    const among = new Set(members);
    return (this.#byRule.get(rule) ?? []).filter(({ carriers }) => {
      spend(carriers.length / 2);
      return carriers.some((carrier) => among.has(carrier));
    });
  }
}

/** The requests whose values hold a real part of `spans`. */
function contributors(spans: readonly Span[], { values, members, glue }: Join): Target[] {
  const parts = merged(spans);
  spend((members.length * (parts.length + 2)) / 4);
  let start = 0;
  return members.filter((_member, index) => {
    const { length } = values[index] as string;
    const end = start + length;
    const share = parts.reduce(
      (sum, part) => sum + Math.max(0, Math.min(end, part.end) - Math.max(start, part.start)),
      0,
    );
    start = end + glue.length;
    return share > 0 && share >= Math.min(MIN_SHARE, length);
  });
}

/** A hit that shows only what matched, since the text around it belongs to other requests. */
function setHit({ rule, place, decodings, text, source }: Hit, spans: readonly Span[]): Hit {
  const pieces = merged(spans).map(({ start, end }) => text.slice(start, end));
  let next = 0;
  return {
    rule,
    place,
    decodings,
    source,
    isSplit: true,
    text: pieces.join(GAP),
    spans: pieces.map(({ length }) => {
      const start = next;
      next += length + GAP.length;
      return { start, end: start + length };
    }),
  };
}

/** The parts of a hit in joined text that are really split over requests, each with those requests. */
export function splitHits(hit: Hit, join: Join, known: KnownMatches): SharedHit[] {
  const { rule, text, spans, origin, decodings } = hit;
  const holders = (parts: readonly Span[]): Target[] => contributors(origin ? [origin] : parts, join);

  // The words of a passage are one finding, even if each stands whole in a request of its own.
  if (rule.kind === 'conversation' || (rule.kind === 'shape' && decodings.length > 0)) {
    const members = holders(spans);
    if (members.length < 2) return [];
    const earlier = known.carriedBy(rule, members);
    const isKnown = ({ start, end }: Span): boolean => {
      const matched = text.slice(start, end);
      spend(earlier.length * (2 + matched.length / 64));
      if (earlier.some((match) => holdsText(match.text, matched))) return true;
      const rest = earlier.reduce((left, match) => left.replace(match.text, ' '), matched);
      return rest !== matched && !WORD.test(rest);
    };
    const fresh = merged(spans).filter((span) => !isKnown(span));
    return fresh.length > 0 ? [{ hit: setHit(hit, spans), members: holders(fresh) }] : [];
  }

  return spans.flatMap((span): SharedHit[] => {
    const matched = text.slice(span.start, span.end);
    const all = holders([span]);
    if (all.length < 2) return [];
    const whole = known
      .carriedBy(rule, all)
      .filter((match) => matched.includes(match.text.slice(0, OPENING)));
    // A pattern without a fixed length runs on from a whole secret into the next value. That value may be the
    // secret's tail if it goes to the same host. Data in host names goes to the same domain instead.
    const receiver = (target: Target): string => (join.where === 'host' ? target.domain : target.hostname);
    const receivers = new Set(whole.flatMap(({ carriers }) => carriers.map(receiver)));
    const isElsewhere = whole.length > 0 && all.some((member) => !receivers.has(receiver(member)));
    if (isElsewhere || whole.some((match) => match.text === matched)) return [];
    return [{ hit: setHit(hit, [span]), members: all }];
  });
}
