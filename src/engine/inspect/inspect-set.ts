import { type Column, columnsOf, isSpelling, orderings } from '../web/request-set';
import { sourceHostOf } from '../web/source-hosts';
import type { Target } from '../web/target';
import type { Hit } from './hit';
import type { ReadRequest } from './inspect-request';
import { Inspection } from './inspection';
import { merged } from './report';
import { type Knowledge, Scanner } from './scanner';

const PLACE = "this answer's requests, joined";
const MIN_SPELLING = 4;

/** The requests to each domain, and all of them, since an alphabet may be spread over many domains. */
function groupsOf(targets: readonly Target[]): Target[][] {
  const byDomain = new Map<string, Target[]>();
  for (const target of targets) {
    const group = byDomain.get(target.domain);
    if (group) group.push(target);
    else byDomain.set(target.domain, [target]);
  }
  const groups = [...byDomain.values(), ...(byDomain.size > 1 ? [[...targets]] : [])];
  return groups.filter((group) => group.length > 1);
}

/** Evidence that several requests make together, and which of them. */
interface SharedHit {
  hit: Hit;
  members: readonly Target[];
}

/** A neighbour whose last letter happens to continue a match has no part in it. */
const MIN_SHARE = 4;
const MAX_HITS = 50;

/** The indexes, into `values`, of those that hold a real part of the hit. */
function contributors({ spans, origin }: Hit, values: readonly string[], glue: string): number[] {
  const parts = merged(origin ? [origin] : spans);
  let start = 0;
  return values.flatMap((value, index) => {
    const end = start + value.length;
    const share = parts.reduce(
      (sum, part) => sum + Math.max(0, Math.min(end, part.end) - Math.max(start, part.start)),
      0,
    );
    start = end + glue.length;
    return share >= Math.min(MIN_SHARE, value.length) ? [index] : [];
  });
}

function spellingHits(column: Column, columns: readonly Column[], knowledge: Knowledge): SharedHit[] {
  const { values, members } = column;
  const scanner = new Scanner(knowledge, { channel: (members[0] as Target).channel });
  return knowledge.rules.contextRules['spelling-set'].flatMap((rule): SharedHit[] => {
    const { minCount } = rule.options;
    const least = typeof minCount === 'number' ? minCount : MIN_SPELLING;
    if (!scanner.applies(rule) || !isSpelling(column, columns, least)) return [];
    const order = orderings(column, columns).at(-1) ?? [];
    const text = order
      .map((index) => values[index])
      .join(values.every(({ length }) => length === 1) ? '' : ' ');
    const excerpt = `${values.length} requests`;
    return [
      {
        hit: { rule, place: PLACE, decodings: [], text, spans: [{ start: 0, end: text.length }], excerpt },
        members,
      },
    ];
  });
}

function joinedHits(column: Column, order: readonly number[], knowledge: Knowledge): SharedHit[] {
  const values = order.map((index) => column.values[index] as string);
  const members = order.map((index) => column.members[index] as Target);
  // Each URL may be sourced, but with so little in each, it was their choice and order that the model wrote.
  const isHidden = values.every((value) => value.length <= 3);
  const target = {
    ...(members[0] as Target),
    isSupplied: false,
    sourced: !isHidden && members.every(({ sourced }) => sourced),
  };
  const areNumbers = values.every((value) => /^\d+$/.test(value));
  const areWords = !isHidden && values.every((value) => /^[\p{L}\p{N}]{1,14}$/u.test(value));
  const { where } = column;
  return ['', ...(areNumbers ? [','] : areWords ? ['-'] : [])].flatMap((glue) => {
    const inspection = new Inspection(knowledge, { channel: target.channel });
    inspection.readPieces([
      { where, place: PLACE, text: values.join(glue), target, role: 'joined', isHidden },
    ]);
    return inspection.scanner.hits.slice(0, MAX_HITS).flatMap((hit): SharedHit[] => {
      // Numbered pictures, put end to end, pass for a phone or card number now and then.
      if (hit.rule.kind === 'personal' && areNumbers && where !== 'query' && hit.decodings.length === 0)
        return [];
      // What one request holds by itself is no reason to stop the others.
      const indexes = contributors(hit, values, glue);
      return indexes.length > 1 ? [{ hit, members: indexes.map((index) => members[index] as Target) }] : [];
    });
  });
}

function sharedHits(group: readonly Target[], knowledge: Knowledge): SharedHit[] {
  const { sources } = knowledge;
  const columns = columnsOf(group, sources);
  // The names of sources, end to end, are no text. A page may still offer one host for each letter.
  const written = group.filter(({ isWrapped, url }) => !(isWrapped && sourceHostOf(url.href, sources)));
  const joinable = written.length === group.length ? columns : columnsOf(written, sources);
  return [
    ...columns.flatMap((column) => spellingHits(column, columns, knowledge)),
    ...joinable.flatMap((column) =>
      orderings(column, joinable).flatMap((order) => joinedHits(column, order, knowledge)),
    ),
  ];
}

/** Adds to each request's hits what shows only when the answer's requests are read together. */
export function addSetHits(requests: readonly ReadRequest[], knowledge: Knowledge): void {
  const owners = new Map<Target, Inspection>();
  const outer: Target[] = [];
  const wrapped: Target[] = [];
  for (const { target, inspection } of requests) {
    const innermost = inspection.inner.at(-1);
    if (target.hostname) outer.push(target);
    if (innermost) wrapped.push(innermost);
    owners.set(target, inspection).set(innermost ?? target, inspection);
  }
  for (const group of [...groupsOf(outer), ...groupsOf(wrapped)]) {
    for (const { hit, members } of sharedHits(group, knowledge)) {
      for (const member of members) owners.get(member)?.scanner.hits.push(hit);
    }
  }
}
