import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { AuditFile } from '../../../src/gate/state/audit-file';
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

function verify(name: string) {
  const verifier = new AuditVerifier();
  for (const line of readFileSync(join(dir, name), 'utf8').trim().split('\n')) verifier.push(line);
  return verifier.finish();
}

test('the chain runs on through restarts and rotated files, of which eight are kept', async () => {
  for (let start = 0; start < 4; start++) {
    const audit = open(300);
    for (let batch = 0; batch < 3; batch++) await Promise.all([audit.append(ENTRY), audit.append(ENTRY)]);
  }
  const files = readdirSync(dir).sort().map(verify);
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

test.each([
  ['moved', (path) => renameSync(path, `${path}.1`), 2],
  ['deleted', (path) => rmSync(path), 1],
  ['deleted with its folder', () => rmSync(dir, { recursive: true }), 1],
  ['emptied', (path) => truncateSync(path), 1],
  ['cut short', (path) => truncateSync(path, 200), 2],
  ['added to', (path) => appendFileSync(path, 'notes'), 2],
  [
    'replaced by a copy',
    (path) => {
      writeFileSync(`${path}.copy`, readFileSync(path));
      renameSync(`${path}.copy`, path);
    },
    2,
  ],
])(
  'after the file is %s, the chain goes on in a new one, and what is left is kept',
  async (_how, change, files) => {
    const reports: string[] = [];
    const audit = new AuditFile(join(dir, 'audit.jsonl'), (line) => reports.push(line));
    await audit.append(ENTRY);
    const { head } = verify('audit.jsonl');
    change(join(dir, 'audit.jsonl'));
    await audit.append(ENTRY);
    await audit.append(ENTRY);
    expect(verify('audit.jsonl')).toMatchObject({ header: { after: head }, head: { seq: 3 } });
    expect(readdirSync(dir)).toHaveLength(files);
    expect(reports).toEqual([expect.stringContaining('after record 1')]);
  },
);

test('nothing is confirmed while no new file can be made', async () => {
  const audit = open();
  rmSync(dir, { recursive: true });
  writeFileSync(dir, '');
  await expect(audit.append(ENTRY)).rejects.toThrow('cannot be written');
  expect(audit.fault).toBeDefined();
  rmSync(dir);
  await audit.append(ENTRY);
  expect([audit.fault, verify('audit.jsonl').head.seq]).toEqual([undefined, 1]);
});
