import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { ensureSandbox } from '../../scripts/setup/sandbox.mjs';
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
    for (const library of ['commander', 'prom-client', 're2-wasm', 'unbash'])
      expect(notices).toContain(`## ${library}`);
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

  describe('sluice gate', () => {
    const state = join(project, 'state');
    const home = join(project, 'home');
    const env = { HOME: home, PATH: ENV.PATH, SLUICE_STATE_DIR: state };
    let address = '';
    const ask = (path: string, body?: object) =>
      fetch(address + path, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${readFileSync(join(state, 'token'), 'utf8').trim()}` },
        body: JSON.stringify(body),
      });

    beforeAll(async () => {
      mkdirSync(state);
      writeFileSync(
        join(state, 'gate.yaml'),
        'tools: [{tool: run_offline, action: allow}, {tool: echo, action: allow}]',
      );
      const gate = spawn(bin, ['gate', '--port', '0'], { env });
      address = /http:[^,]+/.exec(String((await once(gate.stdout, 'data'))[0]))?.[0] ?? '';
      return async () => void (gate.kill() && (await once(gate, 'close')));
    });

    test.each([0, 10_000])('judges a call with %i more characters, and counts it', async (length) => {
      const response = await ask('/v1/check', {
        tool: 'bash',
        args: { command: `rm -rf / #${'x'.repeat(length)}` },
      });
      expect(await response.json()).toMatchObject({ verdict: 'block', code: 'rules' });
      expect(await (await ask('/metrics')).text()).toContain('code="rules"');
    });

    test('proxies an MCP server', async () => {
      const server = join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
      const client = new Client({ name: 'test', version: '1' });
      await client.connect(
        new StdioClientTransport({ command: bin, args: ['gate', 'proxy', '--', 'node', server], env }),
      );
      onTestFinished(() => client.close());
      expect((await client.listTools()).tools).toEqual([]);
      const pins = (...flags) => execFileSync(bin, ['gate', 'pins', ...flags], { env, encoding: 'utf8' });
      pins(.../--accept \w+/.exec(pins())[0].split(' '));
      await client.listTools();
      expect(await client.callTool({ name: 'echo', arguments: { message: 'hi' } })).toEqual({
        content: [{ type: 'text', text: 'Echo: hi' }],
      });
    });

    test("sets up an agent's hook", () => {
      execFileSync(bin, ['gate', 'setup', 'codex'], { env });
      const { command } = JSON.parse(readFileSync(join(home, '.codex/hooks.json'), 'utf8')).hooks
        .PreToolUse[0].hooks[0];
      const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'rm -rf /' } });
      expect(execFileSync('sh', ['-c', command], { env, input, encoding: 'utf8' })).toContain('rules refuse');
    });

    test('runs a command offline', async () => {
      await ensureSandbox();
      const cwd = join(project, 'work');
      mkdirSync(cwd);
      expect(execFileSync(bin, ['run', '--', 'echo', 'offline'], { cwd, env, encoding: 'utf8' })).toBe(
        'offline\n',
      );
    });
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
