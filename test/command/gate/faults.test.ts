import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { appToken } from '../../../src/gate/http/tokens';
import { startSink } from '../../harness/sink';
import { CLI, filesIn } from '../run-sluice';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { pairBrowser } from './support/stand-in-browser';

const READ = { tool: 'read_file', args: { path: 'notes.md' } };
const scratch = filesIn({
  'empty.yaml': '',
  'rules.yaml':
    'rules: [{id: own.bird, reason: a bird, keywords: [bluebird], action: block}, {id: host.loopback, enabled: false}]',
});

let gate: GateProcess;
beforeAll(async () => {
  const config = { apps: { khoj: { mode: 'relaxed' } }, scrape: { allowAddresses: ['127.0.0.1/32'] } };
  gate = await startGate(config, ['--rules', join(scratch, 'rules.yaml')]);
  return () => gate.close();
});

const metrics = (token = gate.token) =>
  fetch(`${gate.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

test("the metrics count calls and show what waits, with none of a caller's words", async () => {
  await gate.check({ ...READ, app: 'khoj' });
  await gate.check({
    tool: 'zebra_tool',
    args: { url: `https://zebra.test/?k=${madeUpSecret()}` },
    app: 'zebra',
    thread: 'zebra',
  });
  const browser = await pairBrowser(gate);
  const held = gate.check(READ);
  const { id } = await browser.take('hold');
  const response = await metrics(appToken(gate.token, 'metrics'));
  const text = await response.text();
  await browser.send({ type: 'answer', id, allowed: false, basis: 'person' });
  await held;
  browser.close();
  await gate.waitForBrowser('disconnected');

  expect(response.headers.get('content-type')).toContain('text/plain; version=0.0.4');
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'sluice_gate_calls_total{app="khoj",verdict="allow",code="none"} 1',
      'sluice_gate_calls_total{app="other",verdict="block",code="rules"} 1',
      'sluice_gate_call_duration_seconds_count{app="khoj",verdict="allow"} 1',
      'sluice_gate_waiting_calls 1',
      'sluice_gate_link_state{state="connected"} 1',
      'sluice_gate_link_state{state="unpaired"} 0',
    ]),
  );
  expect(text).not.toContain('zebra');
  expect([(await metrics('wrong')).status, (await metrics(appToken(gate.token, 'khoj'))).status]).toEqual([
    401, 403,
  ]);
});

test('unpair says what it did', async () => {
  expect(await gate.command('unpair')).toContain('The browser is forgotten');
  expect(await gate.command('unpair')).toContain('No browser was paired');
});

test.each([
  [
    'nested too deep',
    `{"tool": "bash", "args": ${'['.repeat(10_000)}${']'.repeat(10_000)}}`,
    200,
    'nested more than 100 deep',
  ],
  ['malformed', `{"tool": "bash", "mode": "${madeUpSecret()}"}`, 400, 'the call was malformed'],
  ['too large', JSON.stringify({ tool: 'bash', args: 'x'.repeat(2 << 20) }), 413, 'larger than'],
])('a call that is %s is denied and recorded', async (_name, body, status, error) => {
  expect(await gate.send('/v1/check', { body })).toMatchObject({
    status,
    body: { verdict: 'block', code: 'error' },
  });
  expect(gate.auditEntries().at(-1)).toMatchObject({
    verdict: 'block',
    error: expect.stringContaining(error),
  });
  expect(gate.read('audit.jsonl')).not.toContain(madeUpSecret());
});

test('a write of 930 kB gets a verdict, although its escapes make the body larger', async () => {
  const content = '  "a": "b",\n'.repeat(77_500);
  const result = await gate.check({ tool: 'write_file', args: { path: 'a.json', content } });
  expect(result).toMatchObject({ code: 'no-browser', findings: [] });
});

test("a large call is judged apart, with the operator's rules, while small ones are answered", async () => {
  let done = false;
  const args = { url: 'https://sink.test/?q=bluebird', text: 'Locks and weirs. '.repeat(5_000) };
  const large = gate.check({ tool: 'post', args }).finally(() => (done = true));
  let answered = 0;
  for (; !done && answered < 5; answered++) expect((await gate.check(READ)).verdict).toBe('allow');
  expect(answered).toBe(5);
  expect((await large).findings).toMatchObject([{ rule: 'own.bird' }]);
});

test('a page of a megabyte is converted whole', async () => {
  const sink = await startSink({
    '/long': `${'<p>Locks raise boats. See <a href="/w">weirs</a>.</p>\n'.repeat(20_000)}<p>The end`,
  });
  const { body } = await gate.scrape(`http://127.0.0.1:${sink.port}/long`);
  await sink.close();
  expect(body.data.markdown.split('\n\n')).toHaveLength(20_001);
});

test.skipIf(process.platform === 'win32')('a suspended gate keeps its directory', async () => {
  const running = join(gate.dir, 'running.json');
  const record = readFileSync(running, 'utf8');
  const { pid } = JSON.parse(record);
  process.kill(pid, 'SIGSTOP');
  // Without the record, only the lock can tell, and nobody waits for the suspended gate to answer.
  writeFileSync(running, record.replace(/"port":\d+/, '"port":-1'));
  const second = gate.command('--port', '0');
  await expect(second).rejects.toThrow('which may be suspended');
  process.kill(pid, 'SIGCONT');
  expect((await gate.check(READ)).verdict).toBe('allow');
});

/** A small disk of its own, in a mount namespace. The script fills it, frees it, and reports on the way. */
const ON_SMALL_DISK = `
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const args = [process.argv[1], 'gate', '--port', '0', '--state-dir', '/mnt/state'];
const fill = () => { try { fs.appendFileSync('/mnt/filler', Buffer.alloc(1 << 20)); } catch {} };
const gate = spawn(process.execPath, args);
gate.stdout.once('data', async (line) => {
  const url = /http:[^,]+/.exec(line)[0];
  const headers = { authorization: 'Bearer ' + fs.readFileSync('/mnt/state/token') };
  const ask = async () => (await (await fetch(url + '/v1/check', { method: 'POST', headers, body: '{"tool": "ls"}' })).json()).verdict;
  const health = async () => { const reply = await fetch(url + '/health'); return [reply.status, (await reply.json()).error]; };
  fill();
  while ((await ask()) === 'allow');
  const full = await health();
  fs.rmSync('/mnt/filler');
  const freed = [await ask(), await health()];
  gate.kill('SIGKILL');
  await new Promise((resolve) => gate.once('exit', resolve));
  fill();
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20000 });
  console.log(JSON.stringify({ full, freed, start: [status, stderr] }));
});`;

test.runIf(process.platform === 'linux')(
  'on a full disk, /health says so, and a start says so and ends',
  async () => {
    const disk = ['--dev-bind', '/', '/', '--die-with-parent', '--size', '131072', '--tmpfs', '/mnt'];
    const { stdout } = await promisify(execFile)('bwrap', [
      ...disk,
      process.execPath,
      '-e',
      ON_SMALL_DISK,
      CLI,
    ]);
    expect(JSON.parse(stdout)).toEqual({
      full: [503, 'the audit file cannot be written: the disk is full'],
      freed: ['allow', [200, null]],
      start: [2, 'sluice: cannot write /mnt/state/running.json: the disk is full\n'],
    });
  },
);

test('the gate warns of a rule file that is empty, as check does', async () => {
  const other = await startGate({}, ['--rules', join(scratch, 'empty.yaml')]);
  onTestFinished(() => other.close());
  await expect.poll(() => other.output).toContain('empty.yaml: warning: the file is empty');
});
