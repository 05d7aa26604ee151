import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import hookSource from '../../../integrations/agents/sluice-hook.cjs?raw';
import { shellWord } from '../../library/shell-word';
import { messageOf } from '../../policy/explain-issues';
import { isRecord } from '../json-values';
import { MAX_DEADLINE_SECONDS } from '../state/config';
import { writeAtomically } from '../state/state-dir';
import { checkVersion, type Releases } from './agent-version';
import { type HookGroup, withHooks } from './hook-settings';
import { type Switches, switchedOff } from './hook-switches';
import { type Integration, replaceFile, type SetupRequest } from './setup-plan';

const HOOK_FILE = 'sluice-hook.cjs';
/** The gate gives up first, then the hook, and only then would the agent, which lets the call run. */
const HOOK_SECONDS = MAX_DEADLINE_SECONDS + 20;
const AGENT_SECONDS = HOOK_SECONDS + 40;
const EVENT_SECONDS = 20;
const NOT_STARTED = "Sluice's hook could not run, so the call was denied.";

/** `timeout` is in seconds. */
type Handler = { type: 'command'; command: string; timeout: number };

/** How a command-line agent is made to ask. It has either `hooks` or a `plugin`. */
export interface AgentSetup {
  title: string;
  releases: Releases;
  directory: (env: NodeJS.ProcessEnv) => string;
  /** Its settings or its plugin, within that directory. */
  file: string;
  /** By the agent's names for its events. */
  hooks?: (call: Handler, event: Handler) => Record<string, HookGroup>;
  /** Source text, with a line `const SETTINGS = …` to fill in. */
  plugin?: string;
  /** On Windows, it gives a hook's command to PowerShell, not to cmd or Git's bash. */
  usesPowerShell?: boolean;
  switches?: Switches;
  /** What is left to the person. */
  steps: string[];
}

export function agentIntegration(app: string, setup: AgentSetup): Integration {
  return {
    options: ['appDir', 'remove'],
    setUp: (request) => install(app, setup, request),
    remove: (appDir) => uninstall(setup, appDir),
  };
}

function install(
  app: string,
  setup: AgentSetup,
  { stateDir, url, tokenFile, appDir }: SetupRequest,
): string[] {
  const { title, releases, directory, hooks, plugin = '', switches } = setup;
  const unchecked = checkVersion(title, releases);
  const hook = join(stateDir, 'hooks', HOOK_FILE);
  const file = fileOf(setup, appDir);
  const warnings = (switches ? switchedOff(switches, [dirname(file), directory(process.env)]) : []).map(
    (setting) =>
      `${title} is NOT gated while it obeys ${setting}, which switches the hook off. Take that out.`,
  );
  const steps = [...unchecked, ...warnings, ...setup.steps];
  writeAtomically(hook, hookSource, 0o644);
  if (!hooks) {
    const settings = { hook: pathToFileURL(hook).href, url, tokenFile, seconds: HOOK_SECONDS };
    const filled = plugin.replace(
      /^const SETTINGS = .*$/m,
      () => `const SETTINGS = ${JSON.stringify(settings)};`,
    );
    writeAtomically(file, filled, 0o644);
    return [`Wrote the plugin to ${file}.`, ...steps];
  }
  const command = (kind: string, ...rest: string[]): string =>
    commandLine(setup, [process.execPath, hook, kind, app, url, tokenFile, ...rest]);
  const wanted = hooks(
    {
      type: 'command',
      command: denyingOnFailure(command('call', `${HOOK_SECONDS}`)),
      timeout: AGENT_SECONDS,
    },
    { type: 'command', command: command('event'), timeout: EVENT_SECONDS },
  );
  const changed = editHooks(file, wanted);
  return [changed ? `Added the hooks to ${file}.` : `${file} already has the hooks.`, ...steps];
}

function uninstall(setup: AgentSetup, appDir: string | undefined): string {
  const { title, hooks } = setup;
  const file = fileOf(setup, appDir);
  if (!existsSync(file) || (hooks && !editHooks(file, {}))) return `There is no hook of Sluice's in ${file}.`;
  if (!hooks) rmSync(file);
  return `Removed ${hooks ? `Sluice's hooks from ${file}` : file}. Once restarted, ${title} no longer asks the gate.`;
}

function fileOf({ directory, file }: AgentSetup, appDir: string | undefined): string {
  return resolve(appDir ?? directory(process.env), file);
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

function commandLine({ usesPowerShell }: AgentSetup, words: string[]): string {
  if (process.platform !== 'win32') return words.map(shellWord).join(' ');
  const line = words.map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
  return usesPowerShell ? `& ${line}` : line;
}

/** The hook cannot catch its own absence, or Node's. All three agents take status 2 with a text as a denial. */
function denyingOnFailure(command: string): string {
  if (process.platform === 'win32') return command;
  // Codex uses the person's own shell, so this keeps to what sh and fish share.
  return `${command} || /bin/sh -c 'echo "$0" >&2; exit 2' "${NOT_STARTED}"`;
}
