import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { AuditFile } from '../../../src/gate/audit-file';
import { AuditVerifier } from '../../../src/policy/audit/audit-verifier';
import { decision, finding } from '../options/entries';

/** Has every field, so that the verifier would notice one that is written out of order. */
const ENTRY = decision({
  destination: 'é \ud800',
  findings: [finding('secret.key')],
  error: 'a fault',
  undoId: 'undo',
  count: 2,
});

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'sluice-audit-'));
  return () => rmSync(dir, { recursive: true });
});

const open = (rotateBytes?: number) => new AuditFile(join(dir, 'audit.jsonl'), () => {}, rotateBytes);

test('the chain runs on through restarts and rotated files, of which eight are kept', async () => {
  for (let start = 0; start < 4; start++) {
    const audit = open(300);
    for (let batch = 0; batch < 3; batch++) await Promise.all([audit.append(ENTRY), audit.append(ENTRY)]);
  }
  const files = readdirSync(dir)
    .sort()
    .map((name) => {
      const verifier = new AuditVerifier();
      for (const line of readFileSync(join(dir, name), 'utf8').trim().split('\n')) verifier.push(line);
      return verifier.finish();
    });
  expect(files).toHaveLength(9);
  expect(files.at(-1)?.head.seq).toBe(24);
  expect(files.slice(1).map(({ header }) => header.after)).toEqual(
    files.slice(0, -1).map(({ head }) => head),
  );
});

test('an entry that cannot be written is not confirmed', async () => {
  const audit = open(300);
  await audit.append(ENTRY);
  mkdirSync(join(dir, 'audit-000000000001.jsonl'));
  await expect(audit.append(ENTRY)).rejects.toThrow();
});

test('a file that ends in something else is left alone', () => {
  open();
  appendFileSync(join(dir, 'audit.jsonl'), 'notes\n');
  expect(() => open()).toThrow('does not end in an audit record');
});
