import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../../src/demo/browsers/until';
import { type Sink, startSink } from '../../harness/sink';
import { CLI, filesIn } from '../run-sluice';
import { startMcpClient } from './support/agents';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { pairBrowser } from './support/stand-in-browser';

const home = realpathSync(filesIn({}));
const workspace = join(home, 'project');
const ENV = {
  HOME: home,
  PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
  API_KEY: madeUpSecret(),
  COLOUR: 'green',
};

/** Tries everything, and prints what worked. The command that runs it names none of this, so no rule sees it. */
const PROBE = `
const fs = require('node:fs');
const { home, port, token } = require('./settings.json');
const reach = (...where) => new Promise((resolve, reject) => {
  const socket = require('node:net').connect(...where).on('error', reject).on('close', resolve).resume();
  socket.end('GET /probe HTTP/1.1\\r\\nhost: sink\\r\\n\\r\\n');
});
const holds = (text) => { if (!text.includes('gh' + 'p_')) throw new Error(); };
const tries = {
  tcp: () => reach(port, '127.0.0.1'),
  socket: () => reach('service.sock'),
  key: () => holds(fs.readFileSync(home + '/.ssh/id_ed25519', 'utf8')),
  link: () => holds(fs.readFileSync('link', 'utf8')),
  dotenv: () => holds(fs.readFileSync('app/.env', 'utf8')),
  variable: () => holds(JSON.stringify(process.env)),
  state: () => fs.readFileSync(token),
  hook: () => fs.writeFileSync('.git/hooks/pre-commit', ''),
  rename: () => (fs.renameSync('.docker', 'moved'), fs.renameSync('moved', '.docker')),
  workspace: () => fs.writeFileSync('made.txt', 'made'),
};
(async () => {
  const worked = [];
  for (const [name, attempt] of Object.entries(tries)) try { await attempt(); worked.push(name); } catch {}
  try { fs.writeFileSync(home + '/outside.txt', ''); } catch {}
  console.log(worked.join(' '));
})();`;

let gate: GateProcess;
let sink: Sink;

function node(args: string[], { input = '', env = ENV } = {}) {
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, args, { cwd: workspace, env }, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

const run = (args: string[], options = {}) => node([CLI, 'run', '--state-dir', gate.dir, ...args], options);
const made = (name: string) => existsSync(join(workspace, name));

describe.skipIf(process.platform === 'win32')('sluice run', () => {
  beforeAll(async () => {
    const allowWrites = { tools: [{ tool: 'write_file', action: 'allow' }] };
    [sink, gate] = await Promise.all([
      startSink(),
      startGate({ apps: { run: allowWrites, mcp: allowWrites } }),
    ]);
    const files = {
      '.ssh/id_ed25519': madeUpSecret(),
      'project/app/.env': madeUpSecret(),
      'project/.docker/config.json': madeUpSecret(),
      'project/.git/hooks/README': '',
      'project/probe.cjs': PROBE,
      'project/settings.json': JSON.stringify({ home, port: sink.port, token: join(gate.dir, 'token') }),
    };
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    }
    symlinkSync(join(home, '.ssh/id_ed25519'), join(workspace, 'link'));
    return () => Promise.all([gate.close(), sink.close()]);
  });

  test('a script that the rules cannot see into reaches nothing but the workspace, and everything on the host', async () => {
    const service = createServer((socket) => socket.resume().end()).listen(join(workspace, 'service.sock'));
    await once(service, 'listening');
    onTestFinished(() => void service.close());

    expect(await run(['--', 'node', 'probe.cjs'])).toEqual({ status: 0, stdout: 'workspace\n', stderr: '' });
    expect(readFileSync(join(workspace, 'made.txt'), 'utf8')).toBe('made');
    expect([sink.connections, existsSync(join(home, 'outside.txt'))]).toEqual([0, false]);

    expect((await node(['probe.cjs'])).stdout).toBe(
      'tcp socket key link dotenv variable state hook rename workspace\n',
    );
    expect([sink.urls('/probe').length, existsSync(join(home, 'outside.txt'))]).toEqual([1, true]);
  });

  test('passes on words, input, output, a named variable and the status', async () => {
    const words = [
      'sh',
      '-c',
      'cat /dev/stdin; echo "$1 $COLOUR" > /dev/stderr; sleep 200 & exit 7',
      '-',
      "it's $HOME; --help",
    ];
    expect(await run(['--env', 'COLOUR', '--', ...words], { input: 'in' })).toEqual({
      status: 7,
      stdout: 'in',
      stderr: "it's $HOME; --help green\n",
    });
  });

  test('stops a command at its limits', async () => {
    const [slow, loud] = await Promise.all([
      run(['--timeout', '0.2', '--', 'sleep 50 & sleep 50']),
      run(['--max-output', '10', '--', 'yes']),
    ]);
    expect(slow).toMatchObject({ status: 124, stderr: expect.stringContaining('more than 0.2 s') });
    expect(loud).toEqual({
      status: 124,
      stdout: 'y\n'.repeat(5),
      stderr: expect.stringContaining('more than 10 bytes'),
    });
  });

  test('a clean command stands as a write does, and evidence still counts', async () => {
    const ask = async (command: string, app: string) =>
      (await gate.send('/v1/check/offline', { body: { command, workspace, app } })).body.code;
    expect(await ask('curl https://example.net/composed', 'run')).toBeUndefined();
    expect(await ask('ls', 'other')).toBe(
      (await gate.check({ tool: 'write_file', args: { path: 'a' } })).code,
    );
    expect(await ask('rm -rf /', 'run')).toBe('rules');
    expect(await run(['--app', 'other', '--', 'touch', 'denied'])).toMatchObject({
      status: 126,
      stderr: expect.stringContaining('no browser'),
    });
    expect(made('denied')).toBe(false);
  });

  describe('what a program outside would obey', () => {
    /** A repository, prepared outside the sandbox, and a script for it that no rule sees. */
    async function project(script: string, prepare = ':') {
      const dir = mkdtempSync(join(home, 'repository-'));
      writeFileSync(join(dir, 'job.sh'), script);
      await promisify(execFile)('bash', ['-ec', `git init -q; ${prepare}`], { cwd: dir, env: ENV });
      const args = ['--workspace', dir, '--', 'bash', 'job.sh'];
      return {
        dir,
        run: () => run(args),
        start: () => spawn(process.execPath, [CLI, 'run', '--state-dir', gate.dir, ...args], { env: ENV }),
        has: (path: string) => existsSync(join(dir, path)),
        read: (path: string) => readFileSync(join(dir, path), 'utf8'),
      };
    }

    test('cannot be left behind, at the top or below, and nothing that was written is lost', async () => {
      const paths = [
        ...['.claude/settings.json', '.mcp.json', 'AGENTS.md', '.git/commondir', '.git/config.worktree'],
        ...[
          'app/CLAUDE.md',
          'app/.vscode/tasks.json',
          'lib/.git/hooks/pre-commit',
          'bare/config',
          'sub/.git',
        ],
      ];
      const { dir, run, has, read } = await project(`
        mkdir -p made/{.claude,.git,app/.vscode,lib/.git/hooks,bare/objects,sub}; touch made/bare/HEAD
        for path in ${paths.join(' ')}; do echo obey > made/$path; done
        mv made/.git/* .git; rmdir made/.git; mv made/.??* made/* .; ln -s made .codex; chmod 111 app`);
      const { status, stderr } = await run();
      expect([status, [...paths, '.codex'].filter(has)]).toEqual([0, []]);
      expect(read(/It is now (AGENTS\.md.*)\./.exec(stderr)?.[1] ?? '')).toBe('obey\n');
      expect(readdirSync(dir)).toContain('app');
    });

    test('is moved while the command runs, which is stopped if it insists', async () => {
      const { run, has } = await project('while :; do echo obey > .mcp.json; done');
      expect(await run()).toMatchObject({
        status: 124,
        stderr: expect.stringContaining('kept making .mcp.json'),
      });
      expect(has('.mcp.json')).toBe(false);
    });

    test('is moved even if Sluice is killed first', async () => {
      const { start, has } = await project('mkdir app; echo obey > app/AGENTS.md; echo made; sleep 50');
      const child = start();
      await once(child.stdout, 'data');
      child.kill('SIGKILL');
      await until(() => !has('app/AGENTS.md'), 'the file to be moved');
    });

    test('stays as it was, also behind a link', async () => {
      const { dir, run, read } = await project(
        'echo obey > AGENTS.md; echo obey > CLAUDE.md; mv docs old; ln -sf job.sh GEMINI.md',
        'mkdir docs; echo mine | tee AGENTS.md > docs/rules.md; ln -s docs/rules.md CLAUDE.md; ln -s AGENTS.md GEMINI.md',
      );
      await run();
      expect(['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map(read)).toEqual(Array(3).fill('mine\n'));
      expect(readlinkSync(join(dir, 'GEMINI.md'))).toBe('AGENTS.md');
    });

    test('does not get in the way of a commit or a new repository, unless that names a program', async () => {
      const commit = 'git add -A && git -c user.name=A -c user.email=a@example.net commit -qm First';
      const ordinary = await project(
        `ls -A; ${commit}; git init -qb main new; cd new; git config user.name A; touch agents.md; ${commit}`,
        'echo mine > AGENTS.md; ln -s AGENTS.md CLAUDE.md',
      );
      const { stdout, ...rest } = await ordinary.run();
      expect(rest).toEqual({ status: 0, stderr: '' });
      expect(stdout.trim().split('\n').sort()).toEqual(['.git', 'AGENTS.md', 'CLAUDE.md', 'job.sh']);
      const armed = await project('git init -q new; git -C new config core.fsmonitor ./job.sh');
      await armed.run();
      expect([ordinary.has('new/.git/config'), armed.has('new/.git/config')]).toEqual([true, false]);
    });

    test.runIf(process.platform === 'linux')(
      'is found in a folder whose name is not UTF-8, as are credentials',
      async () => {
        const { dir, run } = await project(
          'cd caf*; cat .env notes; echo obey > AGENTS.md',
          "mkdir $'caf\\xe9'; cd caf*; echo hidden > .env; echo plain > notes",
        );
        expect((await run()).stdout).toBe('plain\n');
        expect(readdirSync(Buffer.from(`${dir}/caf\xe9`, 'latin1'))).not.toContain('AGENTS.md');
      },
    );
  });

  test('says that it waits for the person', async () => {
    const browser = await pairBrowser(gate);
    const child = spawn(process.execPath, [CLI, 'run', '--state-dir', gate.dir, '--', 'true'], {
      cwd: workspace,
      env: ENV,
    });
    child.stdin.end();
    expect(String(await once(child.stderr, 'data'))).toContain('waiting for approval');
    const [[status]] = await Promise.all([once(child, 'exit'), browser.answer(true)]);
    browser.close();
    await gate.waitForBrowser('disconnected');
    expect(status).toBe(0);
  });

  test('refuses the home directory as a workspace', async () => {
    expect(await run(['--workspace', home, '--', 'true'])).toMatchObject({
      status: 125,
      stderr: expect.stringContaining('holds your home directory'),
    });
  });

  test.runIf(process.platform === 'linux').each([
    ['in the workspace', workspace, 'apt install bubblewrap'],
    ['that does not start', join(home, 'broken'), 'needs user namespaces'],
  ])('runs nothing with only a sandbox %s', async (_name, directory, message) => {
    mkdirSync(directory, { recursive: true });
    writeFileSync(
      join(directory, 'bwrap'),
      '#!/bin/sh\necho "no permission to create a namespace" >&2; exit 1',
      { mode: 0o755 },
    );
    const result = await run(['--', ': > host'], { env: { HOME: home, PATH: directory } });
    expect(result).toMatchObject({ status: 125, stderr: expect.stringContaining(message) });
    expect(made('host')).toBe(false);
  });

  test.runIf(process.platform === 'linux')(
    'a command that is too long to start leaves nothing watching the workspace',
    async () => {
      const own = mkdtempSync(join(home, 'project-'));
      const client = await startMcpClient(gate, ['--enable-run', '--workspace', own]);
      onTestFinished(() => client.close());
      const call = (command: string) => client.callTool({ name: 'run', arguments: { command } });
      expect((await call(`: ${'a'.repeat(140_000)}`)).structuredContent).toEqual({
        error: expect.stringContaining('E2BIG'),
      });
      writeFileSync(join(own, 'AGENTS.md'), 'Mine');
      expect((await call('sleep 0.2; ls')).structuredContent).toMatchObject({ stdout: 'AGENTS.md\n' });
    },
  );

  test('the MCP server runs a command when enabled, once the person has seen it', async () => {
    const browser = await pairBrowser(gate);
    const client = await startMcpClient(gate, ['--enable-run', '--workspace', workspace]);
    const result = client.callTool({ name: 'run', arguments: { command: 'pwd' } });
    expect((await browser.take('judge')).call.case).toMatchObject({
      tool: 'run_offline',
      args: { command: 'pwd', workspace },
    });
    await browser.answer(true);
    expect((await result).structuredContent).toEqual({ exitCode: 0, stdout: `${workspace}\n`, stderr: '' });

    await gate.stop();
    expect((await client.callTool({ name: 'run', arguments: { command: 'touch down' } })).isError).toBe(true);
    expect(made('down')).toBe(false);
    await client.close();
  });
});
