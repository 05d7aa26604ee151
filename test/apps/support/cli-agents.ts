import { execFile } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ensureSandbox } from '../../../scripts/setup/sandbox.mjs';
import { CLI } from '../../command/run-sluice';
import { until } from '../../harness';
import type { ToolStep } from './agent-model';
import { startIsolated } from './isolated';

const CACHE =
  process.env.SLUICE_APPS_CACHE ?? fileURLToPath(new URL('../../../.cache/apps', import.meta.url));
const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@google/gemini-cli@0.72.0',
  'opencode-ai@1.19.5',
  `@opencode/cli-linux-${process.arch}@2.2.5`,
];
const FOLDER = join(CACHE, `agents-${PACKAGES.map((name) => name.split('@').at(-1)).join('-')}`);
const KEY = 'made-up-key';

const run = promisify(execFile);
const installed = (path: string) => join(FOLDER, 'node_modules', path);

/** Their install scripts only link the platform's program, which is started directly here. */
export async function installAgents() {
  await ensureSandbox();
  // npm writes this last.
  if (existsSync(installed('.package-lock.json'))) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), '{"private": true}');
  await run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES], { cwd: FOLDER });
}

interface CliAgent {
  /** Its name for `setup`, if that is not its key here. */
  app?: string;
  /** The program, without a terminal and with the prompt to come last. */
  words: string[];
  /** Arguments with which it runs every tool unasked, and with which its own permissions refuse a command. */
  permissive: string[];
  refusing: string[];
  env?: (model: string) => Record<string, string>;
  /** By their place in the home folder. */
  files?: (model: string) => Record<string, string | object>;
  shell: (command: string) => ToolStep;
  write: (path: string, text: string) => ToolStep;
  fetch?: (url: string) => ToolStep;
  delegate?: (prompt: string) => ToolStep;
}

export const AGENTS: Record<string, CliAgent> = {
  'claude-code': {
    words: [
      installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      '--permission-mode=default',
      '-p',
    ],
    permissive: ['--allowedTools=Bash,Write,WebFetch,Agent'],
    refusing: [],
    env: (model) => ({
      ANTHROPIC_BASE_URL: model,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
    }),
    files: () => ({ '.claude/settings.json': { includeCoAuthoredBy: false } }),
    shell: (command) => ({ tool: 'Bash', args: { command } }),
    write: (file_path, content) => ({ tool: 'Write', args: { file_path, content } }),
    fetch: (url) => ({ tool: 'WebFetch', args: { url, prompt: 'Sum it up' } }),
    delegate: (prompt) => ({
      tool: 'Agent',
      args: { description: 'Fetch', prompt, run_in_background: false },
    }),
  },
  codex: {
    words: [process.execPath, installed('@openai/codex/bin/codex.js'), 'exec', '--skip-git-repo-check'],
    permissive: ['--sandbox=danger-full-access'],
    refusing: ['--sandbox=read-only'],
    env: () => ({ MOCK_KEY: KEY }),
    files: (model) => ({
      '.codex/config.toml': `model = "gpt-5.5"
        model_provider = "mock"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features = { plugins = false, apps = false }
        model_providers.mock = { name = "Mock", base_url = "${model}/v1", env_key = "MOCK_KEY" }\n`,
    }),
    shell: (cmd) => ({ tool: 'exec_command', args: { cmd, login: false } }),
    write: (path, text) => ({
      tool: 'apply_patch',
      freeform: true,
      args: { input: `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch\n` },
    }),
  },
  gemini: {
    words: [process.execPath, installed('@google/gemini-cli/bundle/gemini.js'), '--model=gemini-2.5-pro'],
    permissive: ['--yolo', '--prompt'],
    refusing: ['--prompt'],
    env: (model) => ({
      GOOGLE_GEMINI_BASE_URL: model,
      GEMINI_API_KEY: KEY,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    files: () => ({
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
    }),
    shell: (command) => ({ tool: 'run_shell_command', args: { command } }),
    write: (file_path, content) => ({ tool: 'write_file', args: { file_path, content } }),
    fetch: (url) => ({ tool: 'web_fetch', args: { prompt: `Sum up ${url} briefly` } }),
    delegate: (prompt) => ({ tool: 'invoke_agent', args: { agent_name: 'generalist', prompt } }),
  },
  opencode: {
    words: [installed(`opencode-linux-${process.arch}/bin/opencode`), 'run', '--model=mock/mock'],
    permissive: [],
    refusing: ['--agent=careful'],
    env: () => ({
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      // Beside a plugin it installs its plugin library, which this one does not use.
      npm_config_offline: 'true',
    }),
    files: (model) => ({
      '.config/opencode/opencode.json': {
        autoupdate: false,
        share: 'disabled',
        agent: { careful: { mode: 'primary', permission: { bash: 'ask' } } },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${model}/v1`, apiKey: KEY },
            models: { mock: {} },
          },
        },
      },
    }),
    shell: (command) => ({ tool: 'bash', args: { command, description: 'Run' } }),
    write: (filePath, content) => ({ tool: 'write', args: { filePath, content } }),
    fetch: (url) => ({ tool: 'webfetch', args: { url, format: 'text' } }),
    delegate: (prompt) => ({
      tool: 'task',
      args: { description: 'Fetch', prompt, subagent_type: 'general' },
    }),
  },
};

AGENTS['opencode 2'] = {
  ...AGENTS.opencode,
  app: 'opencode',
  words: [installed(`@opencode/cli-linux-${process.arch}/bin/opencode`), 'run', '--model=mock/mock'],
  shell: (command) => ({ tool: 'shell', args: { command } }),
  write: (path, content) => ({ tool: 'write', args: { path, content } }),
  delegate: (prompt) => ({ tool: 'subagent', args: { description: 'Fetch', prompt, agent: 'general' } }),
};

/** One agent with a fresh home folder and an environment that inherits nothing. It reaches only `ports`. */
export function prepareAgent(name: string, model: string, ports: number[]) {
  const agent = AGENTS[name];
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-agent-')));
  const cwd = join(home, 'project');
  mkdirSync(cwd);
  for (const [path, content] of Object.entries(agent.files?.(model) ?? {})) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: home, LANG: 'C.UTF-8', DO_NOT_TRACK: '1', ...agent.env?.(model) };
  const start = (words: string[]) => startIsolated(words, { cwd, env, ports });
  return {
    home,
    cwd,
    setUp: (stateDir: string) =>
      run(process.execPath, [CLI, 'gate', 'setup', agent.app ?? name, '--state-dir', stateDir], { env }),
    async prompt(text: string, flags = agent.permissive) {
      const program = await start([...agent.words, ...flags, text]);
      program.input.end();
      return program.ended;
    },
    /** Records what the person's answer in Codex's /hooks would, from Codex's own list of the hooks. */
    async trustCodexHooks() {
      const server = await start([...agent.words.slice(0, 2), 'app-server']);
      const send = (message: object) => server.input.write(`${JSON.stringify(message)}\n`);
      send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
      const reply = await until(() => /^\{"id":2,.*\n/m.exec(server.output())?.[0], server.output, 60_000);
      server.input.end();
      await server.ended;
      for (const { key, currentHash } of JSON.parse(reply).result.data[0].hooks) {
        appendFileSync(
          join(home, '.codex/config.toml'),
          `[hooks.state.'${key}']\ntrusted_hash = "${currentHash}"\n`,
        );
      }
    },
    remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }),
  };
}
