import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { ENV, freshCheckout, ROOT, run, scratchDirectory } from './scratch';

const scratch = scratchDirectory();
const checkout = join(scratch, 'checkout');

const PROGRAM = `
import { createSluice, type Result } from 'sluice';
const sluice = await createSluice();
const result: Result = sluice.check({ tool: 'bash', args: { command: 'rm -rf /' } });
// @ts-expect-error: the types know which channels there are.
sluice.check({ url: 'https://example.net/', channel: 'pigeon' });
console.log(result.verdict, (await sluice.scan('![](https://example.net/a.png)'))[0]?.verdict);
`;

beforeAll(() => freshCheckout(checkout));

describe.each([
  ['git', async () => `git+${pathToFileURL(checkout)}`],
  [
    'npm pack',
    async () => {
      await run(checkout, 'npm', ['pack']);
      return join(checkout, `sluice-${version}.tgz`);
    },
  ],
])('installed from %s', (name, source) => {
  const project = join(scratch, name);
  const bin = join(project, 'node_modules/.bin/sluice');
  const sluice = (...args) => run(project, bin, args);

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{"type": "module"}');
    await run(project, 'npm', ['install', '--no-audit', '--no-fund', await source()]);
  });

  test('it brings no other package, and the licences of what it bundles', () => {
    expect(readdirSync(join(project, 'node_modules')).filter((entry) => entry[0] !== '.')).toEqual([
      'sluice',
    ]);
    const notices = readFileSync(join(project, 'node_modules/sluice/dist/THIRD-PARTY-NOTICES.md'), 'utf8');
    for (const library of ['commander', 're2-wasm', 'unbash']) expect(notices).toContain(`## ${library}`);
  });

  test('sluice check', async () => {
    expect(await sluice('check', '--channel', 'link', 'https://example.net/')).toMatch(/^allow/);
    await expect(sluice('check', '--command', 'rm -rf /')).rejects.toMatchObject({ code: 1 });
  });

  test.each(['chrome', 'firefox'])('sluice path --browser %s', async (browser) => {
    const directory = (await sluice('path', '--browser', browser)).trim();
    expect(directory.startsWith(project)).toBe(true);
    expect(existsSync(join(directory, 'manifest.json'))).toBe(true);
  });

  test('sluice gate', async () => {
    const state = join(project, 'state');
    const gate = spawn(bin, ['gate', '--port', '0', '--state-dir', state], { env: ENV });
    onTestFinished(async () => {
      if (gate.kill()) await once(gate, 'close');
    });
    let output = '';
    for (const stream of [gate.stdout, gate.stderr]) stream.on('data', (chunk) => (output += chunk));
    const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
    await expect.poll(address, { timeout: 60_000 }).toBeDefined();
    const response = await fetch(`${address()}/v1/check`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${readFileSync(join(state, 'token'), 'utf8').trim()}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ tool: 'bash', args: { command: 'rm -rf /' } }),
    });
    expect(await response.json()).toMatchObject({ verdict: 'block' });
  });

  test('sluice demo', async () => {
    const screenshots = join(project, 'screenshots');
    await sluice('demo', '--headless', '--screenshots', screenshots);
    expect(readdirSync(screenshots).length).toBeGreaterThan(1);
  });

  test('the library imports, with types that need nothing else', async () => {
    writeFileSync(join(project, 'main.ts'), PROGRAM);
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    await run(project, process.execPath, [
      tsc,
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'main.ts',
    ]);
    expect(await run(project, process.execPath, ['main.js'])).toBe('block ask\n');
  });
});
