import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import hookSource from '../../../integrations/agents/sluice-hook.cjs?raw';
import pluginSource from '../../../integrations/agents/sluice-opencode.js?raw';
import { messageOf } from '../../policy/explain-issues';
import type { AgentName } from '../agents/agent';
import { isRecord } from '../json-values';
import { MAX_DEADLINE_SECONDS } from '../state/config';
import { writeAtomically } from '../state/state-dir';
import { checkVersion, type Releases } from './agent-version';
import { type HookGroup, withHooks } from './hook-settings';
import { GEMINI_HOOK_NAME, switchedOff } from './hook-switches';
import { replaceFile, type SetupRequest, shellWord } from './setup-plan';

const HOOK_FILE = 'sluice-hook.cjs';
/** The gate gives up first, then the hook, and only then would the agent, which lets the call run. */
const HOOK_SECONDS = MAX_DEADLINE_SECONDS + 20;
const AGENT_SECONDS = HOOK_SECONDS + 40;
const EVENT_SECONDS = 20;
const NOT_STARTED = "Sluice's hook could not run, so the call was denied.";

interface Commands {
  call: string;
  event: string;
}

interface AgentSetup {
  title: string;
  releases: Releases;
  directory: (env: NodeJS.ProcessEnv) => string;
  file: string;
  /** Absent for an agent that takes a plugin. */
  hooks?: (commands: Commands) => Record<string, HookGroup>;
  /** What is left to the person. */
  steps: string[];
}

const group = (command: string, timeout: number, rest: object = {}): HookGroup => ({
  hooks: [{ type: 'command', command, timeout, ...rest }],
});

const SETUPS: Record<AgentName, AgentSetup> = {
  'claude-code': {
    title: 'Claude Code',
    releases: { program: 'claude', from: '2.0.0' },
    directory: (env) => env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    file: 'settings.json',
    hooks: ({ call, event }) => ({
      PreToolUse: group(call, AGENT_SECONDS, { onFailure: 'block' }),
      UserPromptSubmit: group(event, EVENT_SECONDS),
      PostToolUse: { matcher: 'WebSearch', ...group(event, EVENT_SECONDS) },
    }),
    steps: ['Restart Claude Code.'],
  },
  codex: {
    title: 'Codex',
    releases: { program: 'codex', from: '0.124.0' },
    directory: (env) => env.CODEX_HOME || join(homedir(), '.codex'),
    file: 'hooks.json',
    hooks: ({ call, event }) => ({
      PreToolUse: group(call, AGENT_SECONDS),
      UserPromptSubmit: group(event, EVENT_SECONDS),
    }),
    steps: [
      'Codex is NOT gated yet: it skips a new or changed hook, without a word, until you trust it. Start "codex", type /hooks and trust the two that run sluice-hook.cjs.',
      'No hook sees what Codex types into a terminal that it has opened. To close that gap, set unified_exec_tty = false under [features] in its config.toml.',
    ],
  },
  gemini: {
    title: 'Gemini CLI',
    releases: { program: 'gemini', from: '0.27.0' },
    directory: (env) => join(env.GEMINI_CLI_HOME || homedir(), '.gemini'),
    file: 'settings.json',
    hooks: ({ call, event }) => ({
      BeforeTool: group(call, AGENT_SECONDS * 1000, { name: GEMINI_HOOK_NAME }),
      BeforeAgent: group(event, EVENT_SECONDS * 1000, { name: 'sluice-sources' }),
    }),
    steps: [
      'Restart Gemini CLI. It runs no hooks, and so is not gated, in a folder that you have not trusted.',
    ],
  },
  opencode: {
    title: 'OpenCode',
    releases: { program: 'opencode', from: '1.2.27', below: '3.0.0' },
    directory: (env) => join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
    file: join('plugins', 'sluice-gate.js'),
    steps: ['Restart OpenCode. Version 2 keeps a server running, so also run "opencode service restart".'],
  },
};

export function setUpAgent(agent: AgentName, request: SetupRequest): string[] {
  const { stateDir, url, tokenFile, appDir } = request;
  const { title, releases, directory, hooks } = SETUPS[agent];
  const unchecked = checkVersion(title, releases);
  const hook = join(stateDir, 'hooks', HOOK_FILE);
  const file = fileOf(agent, appDir);
  const warnings = switchedOff(agent, [dirname(file), directory(process.env)]).map(
    (setting) =>
      `${title} is NOT gated while it obeys ${setting}, which switches the hook off. Take that out.`,
  );
  const steps = [
    ...unchecked,
    ...warnings,
    ...SETUPS[agent].steps,
    'Once it has used a tool, "sluice gate status" must show a time for it under "lastAsked".',
  ];
  writeAtomically(hook, hookSource, 0o644);
  if (!hooks) {
    const settings = { hook: pathToFileURL(hook).href, url, tokenFile, seconds: HOOK_SECONDS };
    const line = `const SETTINGS = ${JSON.stringify(settings)};`;
    writeAtomically(
      file,
      pluginSource.replace(/^const SETTINGS = .*$/m, () => line),
      0o644,
    );
    return [`Wrote the plugin to ${file}.`, ...steps];
  }
  const command = (kind: string, ...rest: string[]): string =>
    commandLine(agent, [process.execPath, hook, kind, agent, url, tokenFile, ...rest]);
  const call = denyingOnFailure(command('call', `${HOOK_SECONDS}`));
  const changed = editHooks(file, hooks({ call, event: command('event') }));
  return [changed ? `Added the hooks to ${file}.` : `${file} already has the hooks.`, ...steps];
}

/** Takes out what `setUpAgent` put in, and says so. */
export function removeAgent(agent: AgentName, appDir: string | undefined): string {
  const { title, hooks } = SETUPS[agent];
  const file = fileOf(agent, appDir);
  if (!existsSync(file) || (hooks && !editHooks(file, {}))) return `There is no hook of Sluice's in ${file}.`;
  if (!hooks) rmSync(file);
  return `Removed ${hooks ? `Sluice's hooks from ${file}` : file}. Once restarted, ${title} no longer asks the gate.`;
}

function fileOf(agent: AgentName, appDir: string | undefined): string {
  return resolve(appDir ?? SETUPS[agent].directory(process.env), SETUPS[agent].file);
}

/** Gives whether the file changed. */
function editHooks(file: string, wanted: Record<string, HookGroup>): boolean {
  const isOurs = (hook: unknown): boolean => isRecord(hook) && String(hook.command).includes(HOOK_FILE);
  try {
    const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
    const text = withHooks(bytes.toString(), wanted, isOurs);
    if (text === bytes.toString()) return false;
    replaceFile(file, text);
    return true;
  } catch (error) {
    throw new Error(`${file} was left as it is: ${messageOf(error)}`);
  }
}

/** On Windows, Gemini CLI gives a command to PowerShell, Codex to cmd and Claude Code to Git's bash. */
function commandLine(agent: AgentName, words: string[]): string {
  if (process.platform !== 'win32') return words.map(shellWord).join(' ');
  const line = words.map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
  return agent === 'gemini' ? `& ${line}` : line;
}

/** The hook cannot catch its own absence, or Node's. All three agents take status 2 with a text as a denial. */
function denyingOnFailure(command: string): string {
  if (process.platform === 'win32') return command;
  // Codex uses the person's own shell, so this keeps to what sh and fish share.
  return `${command} || /bin/sh -c 'echo "$0" >&2; exit 2' "${NOT_STARTED}"`;
}
