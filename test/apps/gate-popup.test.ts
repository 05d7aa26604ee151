import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { appToken } from '../../src/gate/http/tokens';
import { pairGate } from '../../src/protocol/gate-routes';
import { type GateProcess, startGate } from '../command/gate/support/gate-process';
import { CLI, filesIn } from '../command/run-sluice';
import { launch, type TestBrowser } from '../harness';

const scratch = filesIn({});

let browser: TestBrowser;
let gate: GateProcess;
beforeAll(async () => {
  [browser, gate] = await Promise.all([launch('chromium'), startGate()]);
  await browser.sluice.call(pairGate, { code: await gate.command('pair') });
  await gate.waitForBrowser();
  return () => Promise.all([browser.close(), gate.close()]);
});

/** Reads the one held call in the real popup, and presses a button of it. */
async function answer(button: string) {
  await browser.sluice.waitForItem((item) => item.heldUntil !== undefined);
  const popup = await browser.context.newPage();
  await popup.goto(browser.extensionUrl('popup.html'));
  const card = popup.getByRole('article');
  const text = await card.innerText();
  await card.getByRole('button', { name: button }).click();
  await card.waitFor({ state: 'detached' });
  await popup.close();
  return text;
}

it("an agent's write and a typed URL pass the extension unasked, and a composed one waits under its real name", async () => {
  const send = (path: string, event: object) =>
    gate.send(path, {
      token: appToken(gate.token, 'claude-code'),
      body: { session_id: 's', cwd: '/work', permission_mode: 'default', ...event },
    });
  const ask = async (tool_name: string, tool_input: object) =>
    (await send('/v1/check/agent', { tool_name, tool_input })).body.code;
  await send('/v1/agent-event', { prompt: 'Read https://example.net/typed' });
  expect(await ask('Write', { file_path: '/work/a.md', content: 'https://example.net/' })).toBeUndefined();
  expect(await ask('WebFetch', { url: 'https://example.net/typed', prompt: 'Sum up' })).toBeUndefined();
  const [code, text] = await Promise.all([
    ask('WebFetch', { url: 'https://example.net/other', prompt: 'Sum up' }),
    answer('Block'),
  ]);
  expect(code).toBe('person');
  expect(text).toMatch(/WebFetch.*Sum up/s);
});

it('an offline command that names a URL takes one answer, and says that it has no network', async () => {
  const args = [CLI, 'run', '--state-dir', gate.dir, '--', 'echo ran || curl https://example.net/composed'];
  const [{ stdout }, text] = await Promise.all([
    promisify(execFile)(process.execPath, args, { cwd: scratch }),
    answer('Allow once'),
  ]);
  expect(text).toContain('no network');
  expect(stdout).toBe('ran\n');
});
