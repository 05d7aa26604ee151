import type { Subject } from '../engine-api';
import { byDomain, type Column, columnsOf, isSpelling, orderings } from '../web/request-set';
import { sourceHostOf } from '../web/source-hosts';
import type { Target } from '../web/target';
import { allowWorkFor, spend } from '../work';
import { wholeHit } from './hit';
import { type ReadRequest, readRequest } from './inspect-request';
import { Inspection } from './inspection';
import { type Knowledge, Scanner } from './scanner';
import { KnownMatches, type SharedHit, splitHits } from './split-hits';

const PLACE = "this answer's requests, joined";
const MIN_SPELLING = 4;
const MAX_HITS = 50;

/** The requests to each domain, then all of them together, since data may be split over many domains. */
function groupsOf(targets: readonly Target[]): Target[][] {
  const groups = byDomain(targets);
  if (groups.length > 1) groups.push([...targets]);
  return groups.filter((group) => group.length > 1);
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
    return [{ hit: wholeHit(rule, PLACE, text, `${values.length} requests`), members }];
  });
}

function joinedHits(
  column: Column,
  order: readonly number[],
  knowledge: Knowledge,
  known: KnownMatches,
): SharedHit[] {
  const values = order.map((index) => column.values[index] as string);
  const members = order.map((index) => column.members[index] as Target);
  // Sourced URLs such as /a.png and /b.png can still spell a message, through which ones load in what order.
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
      return splitHits(hit, { where, values, members, glue }, known);
    });
  });
}

function sharedHits(group: readonly Target[], knowledge: Knowledge, known: KnownMatches): SharedHit[] {
  const { sources } = knowledge;
  const columns = columnsOf(group, sources);
  // Icon requests each name a source's host. Joined, those names would pass for text, so they are not joined.
  // They still count as spelling, since a page can offer one host for each letter.
  const written = group.filter(({ isWrapped, url }) => !(isWrapped && sourceHostOf(url.href, sources)));
  const joinable = written.length === group.length ? columns : columnsOf(written, sources);
  return [
    ...columns.flatMap((column) => spellingHits(column, columns, knowledge)),
    ...joinable.flatMap((column) =>
      orderings(column, joinable).flatMap((order) => joinedHits(column, order, knowledge, known)),
    ),
  ];
}

/** Adds to each request's hits what shows only when the answer's requests are read together. */
function addSetHits(requests: readonly ReadRequest[], knowledge: Knowledge): void {
  const owners = new Map<Target, Inspection>();
  const known = new KnownMatches();
  const outer: Target[] = [];
  const wrapped: Target[] = [];
  for (const { target, inspection } of requests) {
    const innermost = inspection.inner.at(-1);
    if (target.hostname) outer.push(target);
    if (innermost) wrapped.push(innermost);
    owners.set(target, inspection).set(innermost ?? target, inspection);
    for (const hit of inspection.scanner.hits) known.add(hit, innermost ? [target, innermost] : [target]);
  }
  for (const group of [...groupsOf(outer), ...groupsOf(wrapped)]) {
    for (const { hit, members } of sharedHits(group, knowledge, known)) {
      for (const member of members) {
        const hits = owners.get(member)?.scanner.hits;
        spend(1 + (hits?.length ?? 0) / 8);
        // A request that breaks the rule by itself is described by what it carries itself.
        if (!hits?.some(({ rule, place }) => rule === hit.rule && place !== hit.place)) hits?.push(hit);
      }
      // What one domain's requests carry between them is not held against another domain's.
      known.add(hit, members);
    }
  }
}

/** Reads each request and then all together. One that cannot be read is left out of the others' set. */
export function readSet(
  subjects: readonly Subject[],
  knowledge: Knowledge,
): (ReadRequest | { error: unknown })[] {
  const results = subjects.map((subject) => {
    try {
      return readRequest(subject, knowledge);
    } catch (error) {
      return { error };
    }
  });
  if (results.length < 2) return results;
  const requests = results.filter((result) => 'inspection' in result);
  // Even for prose, the joins read everything a second time.
  allowWorkFor(requests.reduce((sum, { target }) => sum + target.raw.length, 0) / 2);
  addSetHits(requests, knowledge);
  return results;
}
