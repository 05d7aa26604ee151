import type { Channel } from '../request';
import { type Column, columnsOf, isSpelling, orderings } from '../web/request-set';
import type { Target } from '../web/target';
import type { Hit } from './hit';
import type { ReadRequest } from './inspect-request';
import { Inspection } from './inspection';
import type { Piece } from './piece';
import type { Knowledge } from './scanner';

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

function isInOneValue({ text, spans, origin, decodings }: Hit, { values }: Column): boolean {
  if (decodings.length > 0 && origin)
    return values.some((value) => value.length >= origin.end - origin.start);
  const parts = spans.map(({ start, end }) => text.slice(start, end));
  return values.some((value) => parts.every((part) => value.includes(part)));
}

function columnHits(
  column: Column,
  columns: readonly Column[],
  channel: Channel,
  knowledge: Knowledge,
): Hit[] {
  const inspection = new Inspection(knowledge, { channel });
  const { hits } = inspection.scanner;
  const texts = orderings(column, columns);
  for (const rule of knowledge.rules.contextRules['spelling-set']) {
    const { minCount } = rule.options;
    if (!inspection.scanner.applies(rule)) continue;
    if (!isSpelling(column, columns, typeof minCount === 'number' ? minCount : MIN_SPELLING)) continue;
    const text = (texts.at(-1) as string[]).join(
      column.values.every((value) => value.length === 1) ? '' : ' ',
    );
    const excerpt = `${column.values.length} requests`;
    hits.push({ rule, place: PLACE, decodings: [], text, spans: [{ start: 0, end: text.length }], excerpt });
  }
  // Each URL may be sourced, but with so little in each, it was their choice and order that the model wrote.
  const isHidden = column.values.every((value) => value.length <= 3);
  const sourced = !isHidden && column.members.every((member) => member.sourced);
  const target = { ...(column.members[0] as Target), sourced };
  const glues = column.values.every((value) => /^\d{2,5}$/.test(value)) ? ['', ','] : [''];
  const joined = new Set(texts.flatMap((values) => glues.map((glue) => values.join(glue))));
  if (!isHidden && column.values.every((value) => /^[\p{L}\p{N}]{1,14}$/u.test(value))) {
    joined.add(column.values.join('-'));
  }
  const { where } = column;
  inspection.readPieces(
    [...joined].map((text): Piece => ({ where, place: PLACE, text, target, role: 'joined', isHidden })),
  );
  // Numbered pictures, put end to end, pass for a phone or card number now and then.
  const isNumbering = column.values.every((value) => /^\d+$/.test(value)) && column.where !== 'query';
  return hits.filter((hit) => {
    if (hit.rule.kind === 'personal' && isNumbering && hit.decodings.length === 0) return false;
    // What one request holds by itself is no reason to stop the others.
    return hit.rule.kind === 'set' || !isInOneValue(hit, column);
  });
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
    const columns = columnsOf(group);
    for (const column of columns) {
      const hits = columnHits(column, columns, (group[0] as Target).channel, knowledge);
      for (const member of hits.length > 0 ? column.members : []) {
        const own = owners.get(member)?.scanner.hits ?? [];
        for (const hit of hits.slice(0, 50)) own.push(hit);
      }
    }
  }
}
