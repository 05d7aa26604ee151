import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { apply } from '../../../integrations/dsh/sluice-gate.mjs';
import { prove, replySignature, SIGNATURE_HEADER, signerOf } from '../../../src/gate/http/signing';

const events = [1, 2].map((turn) => ({ type: 'turn/start', data: { turn } }));

it.each([
  ['0.1.0', { events }, '2'],
  ['0.1.5', { snapshotEvents: () => events }, '2'],
  ['a version whose log it cannot read', {}, 'session'],
])('the plugin names the run for the gate to count, in %s', async (_, log, run) => {
  const calls = [];
  const gate = createServer(async (request, response) => {
    if (!signerOf(request)) return response.end(JSON.stringify(prove(request, 'test')));
    calls.push(JSON.parse(await text(request)));
    const reply = '{"verdict": "allow"}';
    response.setHeader(SIGNATURE_HEADER, replySignature(request, reply)).end(reply);
  });
  await once(gate.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void gate.close());
  const folder = mkdtempSync(join(tmpdir(), 'sluice-plugin-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const tokenFile = join(folder, 'token');
  writeFileSync(tokenFile, 'test');
  const on = vi.fn();
  apply({ on }, { url: `http://127.0.0.1:${gate.address().port}`, tokenFile });
  const [[, listener]] = on.mock.calls;
  const call = { name: 'read', arguments: {}, agent: { session: { header: { id: 's1' }, ...log } } };
  expect(await listener(call, () => 'next')).toBe('next');
  expect(calls).toMatchObject([{ thread: 's1', run }]);
});
