import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { apply } from '../../../integrations/dsh/sluice-gate.mjs';
import { startSite } from '../../harness/site';

const events = [1, 2].map((turn) => ({ type: 'turn/start', data: { turn } }));

it.each([
  ['0.1.0', { events }, '2'],
  ['0.1.5', { snapshotEvents: () => events }, '2'],
  ['a version whose log it cannot read', {}, 'session'],
])('the plugin names the run for the gate to count, in %s', async (_, log, run) => {
  const gate = await startSite({ '/v1/check': { body: '{"verdict": "allow"}' } }, { host: '127.0.0.1' });
  onTestFinished(() => gate.close());
  const folder = mkdtempSync(join(tmpdir(), 'sluice-plugin-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const tokenFile = join(folder, 'token');
  writeFileSync(tokenFile, 'test');
  const on = vi.fn();
  apply({ on }, { url: gate.origin, tokenFile });
  const [[, listener]] = on.mock.calls;
  const call = { name: 'read', arguments: {}, agent: { session: { header: { id: 's1' }, ...log } } };
  expect(await listener(call, () => 'next')).toBe('next');
  expect(JSON.parse(gate.requests[0].body)).toMatchObject({ thread: 's1', run });
});
