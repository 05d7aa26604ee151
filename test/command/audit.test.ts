import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { auditHeader, CHAIN_START, linkOf, nextRecord } from '../../src/policy/audit/audit-chain';
import { runSluice } from './run-sluice';

/** Exported by the extension, after pruning. */
const FIXTURE = 'test/fixtures/options/activity-v1.jsonl';
const lines = readFileSync(FIXTURE, 'utf8').trimEnd().split('\n');
const folder = mkdtempSync(join(tmpdir(), 'sluice-audit-'));
afterAll(() => rmSync(folder, { recursive: true }));

function verify(content: string[] | Buffer, ...flags: string[]) {
  const file = join(folder, 'log.jsonl');
  writeFileSync(file, Array.isArray(content) ? `${content.join('\n')}\n` : content);
  return runSluice(['audit', 'verify', file, ...flags]);
}

const header = JSON.parse(lines[0]);
const seal = JSON.parse(lines.at(-1));
const records = lines.slice(1, -1).map((line) => JSON.parse(line));

/** What someone who knows the format would do: drop the first record and chain the rest afresh. */
function rebuilt(key?: string) {
  const chain = [header.after];
  for (const { entry, at } of records.slice(1)) chain.push(nextRecord(chain.at(-1), entry, Date.parse(at)));
  const end = key ? [{ ...seal, seal: linkOf(chain.at(-1)) }] : [];
  return [{ ...header, key }, ...chain.slice(1), ...end].map((line) => JSON.stringify(line));
}

test('a signed export of version 1 verifies, also against its fingerprint', () => {
  const { status, stdout } = runSluice(['audit', 'verify', FIXTURE]);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`OK: ${records.length} records`)]);
  expect(stdout).toContain(`Pruned:    records up to ${header.after.seq}`);
  const fingerprint = /by key (.+)/.exec(stdout)[1];
  expect(verify(lines, '--fingerprint', fingerprint.toUpperCase()).status).toBe(0);
  expect(verify(lines, '--fingerprint', '0'.repeat(32)).stdout).toContain('another key');
  expect(verify(rebuilt(), '--fingerprint', fingerprint).stdout).toContain('FAILED: the file is not signed');
});

test.each([
  [
    'an edited record',
    lines.with(2, lines[2].replace('"at":"2', '"at":"1')),
    'line 3: record \\d+ was edited',
  ],
  ['the first record removed', lines.toSpliced(1, 1), 'line 2: record \\d+ was removed'],
  ['the last record removed', lines.toSpliced(-2, 1), 'was removed'],
  ['two records swapped', lines.with(1, lines[2]).with(2, lines[1]), 'reordered'],
  ['its end cut off', lines.slice(0, -2), 'cut short'],
  ['a record after the seal', [...lines, lines[1]], 'after the signature'],
  [
    'removal passed off as pruning',
    [JSON.stringify({ ...header, after: linkOf(records[0]) }), ...lines.slice(2)],
    'signature is wrong',
  ],
  ['a rebuilt chain', rebuilt(header.key), 'signature is wrong'],
  ['nothing in it', [], 'empty'],
])('a file with %s fails', (_name, content, cause) => {
  expect(verify(content)).toMatchObject({ status: 1, stdout: expect.stringMatching(`^FAILED: .*${cause}`) });
});

test('a file that Windows saved again still verifies', () => {
  expect(verify(Buffer.from(`\uFEFF${lines.join('\r\n')}`, 'utf16le')).status).toBe(0);
});

test('an unsigned file says so, and a noted hash shows that its end was cut', () => {
  const first = nextRecord(CHAIN_START, { text: 'a\u2028b' }, 0);
  const second = nextRecord(first, {}, 1);
  const file = [auditHeader('gate'), first, second].map((line) => JSON.stringify(line));
  expect(verify(file, '--includes', second.hash)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Not signed'),
  });
  expect(verify(file.slice(0, -1), '--includes', second.hash).status).toBe(1);
});

test('a noted hash shows that its record was removed, although the header names it', () => {
  const noted = nextRecord(CHAIN_START, {}, 0);
  expect(verify([JSON.stringify(auditHeader('gate', noted))], '--includes', noted.hash)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('no record has that hash'),
  });
});

test('a file that cannot be read exits with 2', () => {
  expect(runSluice(['audit', 'verify', join(folder, 'none')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot read'),
  });
});
