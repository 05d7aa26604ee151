import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auditHeader, CHAIN_START, canonicalJson, nextRecord } from '../../../src/policy/audit/audit-chain';
import { AuditFault, AuditVerifier } from '../../../src/policy/audit/audit-verifier';

const SEEDED = { seed: 6, numRuns: 150 };

function chainOf(entries) {
  const records = [];
  for (const entry of entries) records.push(nextRecord(records.at(-1) ?? CHAIN_START, entry, 1e12));
  return records;
}

/** The lines of a file with ten records, of which the first `pruned` are gone. */
function fileOf(pruned = 0) {
  const records = chainOf(Array.from({ length: 10 }, (_, n) => ({ verdict: 'block', n })));
  return [auditHeader('test', records[pruned - 1]), ...records.slice(pruned)].map((line) =>
    JSON.stringify(line),
  );
}

function verify(lines) {
  const verifier = new AuditVerifier();
  for (const line of lines) verifier.push(line);
  return verifier.finish();
}

test('the canonical form sorts keys and leaves out undefined', () => {
  expect(canonicalJson({ b: [1.0, { d: null, c: 'é' }], 10: 1, 9: 2, a: undefined })).toBe(
    '{"10":1,"9":2,"b":[1,{"c":"é","d":null}]}',
  );
});

test('any JSON entries verify after being written and read', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: 'binary' }), { maxLength: 5 }), (entries) => {
      const lines = [auditHeader('test'), ...chainOf(entries)].map((line) => JSON.stringify(line));
      expect(verify(lines).head.seq).toBe(entries.length);
    }),
    SEEDED,
  );
});

test.each([0, 4])('with %i records pruned, it names what was done', (pruned) => {
  const lines = fileOf(pruned);
  const third = pruned + 3;
  expect(verify(lines).head.seq).toBe(10);
  expect(() => verify(lines.with(3, lines[3].replace('block', 'allow')))).toThrow(
    `line 4: record ${third} was edited`,
  );
  expect(() => verify(lines.toSpliced(3, 1))).toThrow(`line 4: record ${third} was removed`);
  expect(() => verify(lines.toSpliced(1, 2))).toThrow(`records ${pruned + 1} to ${pruned + 2} were removed`);
  expect(() => verify(lines.with(3, lines[4]).with(4, lines[3]))).toThrow('line 4: records were reordered');
  expect(() => verify(lines.toSpliced(3, 0, lines[3]))).toThrow('repeated');
  expect(() => verify(lines.slice(1))).toThrow('header');
});

test('an edit with a fresh hash breaks the link to the next record', () => {
  const lines = fileOf();
  const forged = nextRecord(JSON.parse(lines[2]), { verdict: 'allow' }, 1e12);
  expect(() => verify(lines.with(3, JSON.stringify(forged)))).toThrow('record 4 does not follow');
});

test('a field cannot hide behind a second one of the same name', () => {
  const lines = fileOf();
  const doubled = lines[2].replace('"verdict"', '"verdict":"allow","verdict"');
  expect(() => verify(lines.with(2, doubled))).toThrow('twice');
});

test('spacing, key order and blank lines are no edits', () => {
  const respelt = fileOf(2).map((line) => canonicalJson(JSON.parse(line)).replaceAll('":', '": '));
  expect(verify([`\uFEFF${respelt[0]}\r`, '', ...respelt.slice(1), '']).head.seq).toBe(10);
});

test('changing any one character of a record is found', () => {
  const lines = fileOf(3);
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 7 }),
      fc.nat(),
      fc.constantFrom(...'07ax"}'),
      (row, place, character) => {
        const at = place % lines[row].length;
        fc.pre(lines[row][at] !== character);
        const edited = lines[row].slice(0, at) + character + lines[row].slice(at + 1);
        expect(() => verify(lines.with(row, edited))).toThrow(AuditFault);
      },
    ),
    SEEDED,
  );
});

test('a file of a later version says so', () => {
  expect(() => verify(['{"format":"sluice-audit","v":2}'])).toThrow('has version 2');
});
