import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvCell, csvLine } from '../../../src/policy/audit/activity-csv';
import {
  hostOfDestination,
  matcherFor,
  ruleHostOf,
  runsOf,
  seqsOf,
  summarise,
  totalOf,
} from '../../../src/policy/audit/activity-query';
import { decision } from './entries';

const SEEDED = { seed: 6, numRuns: 100 };
const NOW = Date.UTC(2030, 0, 15, 12);
const row = (fields) => ({ seq: 1, at: NOW, outcome: 'ask', count: 1, text: '', host: 'a', ...fields });

test('runs stand for exactly the rows, newest first', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(40)), (numbers) => {
      const seqs = numbers.toSorted((a, b) => a - b);
      expect(seqsOf(runsOf(seqs.map((seq) => row({ seq }))))).toEqual(seqs.toReversed());
    }),
    SEEDED,
  );
});

test('the bars hold every decision, whatever the span and the time zone', () => {
  const ages = fc.array(fc.oneof(fc.nat(1e6), fc.nat(3e11), fc.integer({ min: -1e9, max: 0 })));
  fc.assert(
    fc.property(ages, fc.integer({ min: -24, max: 28 }), (list, halfHours) => {
      const rows = [...list.map((age) => row({ at: NOW - age, count: 2 })), row({ outcome: 'change' })];
      const { bars } = summarise(rows, NOW, halfHours * 1_800_000);
      expect(bars.reduce((sum, bar) => sum + totalOf(bar), 0)).toBe(2 * list.length);
      expect(bars.length).toBeLessThanOrEqual(60);
    }),
    SEEDED,
  );
});

test('destinations are ranked by requests', () => {
  const rows = [row({}), row({ outcome: 'block' }), row({ host: 'b', count: 9 })];
  expect(summarise(rows, NOW).destinations).toEqual([
    { host: 'b', allow: 0, ask: 9, block: 0 },
    { host: 'a', allow: 0, ask: 1, block: 1 },
  ]);
});

test('a period leaves out what is older', () => {
  const rows = [row({ at: NOW - 3_599_000 }), row({ at: NOW - 3_601_000 })];
  expect(rows.map(matcherFor({ hours: 1 }, NOW))).toEqual([true, false]);
});

test.each([
  ['https://cdn.example.net:8443/a?b', 'cdn.example.net:8443', 'cdn.example.net:8443'],
  ['https://…@…….example.net/', '…….example.net', 'example.net'],
  ['https://….github.io/', '….github.io', ''],
  ['bash', 'bash', undefined],
])('%s has the host %s, and a rule would name %s', (destination, host, named) => {
  expect([hostOfDestination(destination), ruleHostOf(destination)]).toEqual([host, named]);
});

test.each([
  ['=1+1', "'=1+1"],
  ['  @SUM(A1)', "'  @SUM(A1)"],
  ['-2', "'-2"],
  ['＝1', "'＝1"],
  ['\t=1', '\\u{9}=1'],
  ['a;=1', `"a;'=1"`],
  ['say "x",+1', `"say ""x"",'+1"`],
  ['a\u202Eb\nc', 'a\\u{202e}b\\u{a}c'],
  ['https://example.net/?a=b', 'https://example.net/?a=b'],
])('the CSV cell for %j is %s', (text, cell) => {
  expect(csvCell(text)).toBe(cell);
});

test('however a spreadsheet splits a line, no piece is a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@;,"\t\r\n a') });
  fc.assert(
    fc.property(text, text, (destination, site) => {
      const line = csvLine({ seq: 1, at: 'now', hash: 'h', entry: decision({ destination, site }) });
      expect(line.split(/[,;\t\r\n]/).filter((piece) => /^[\s"]*[=+\-@]/.test(piece))).toEqual([]);
    }),
    SEEDED,
  );
});
