import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import type { AgentName } from '../agents/agent';
import { isRecord } from '../json-values';

export const GEMINI_HOOK_NAME = 'sluice-gate';

const MANAGED_CLAUDE =
  { darwin: '/Library/Application Support/ClaudeCode', win32: 'C:\\Program Files\\ClaudeCode' }[
    process.platform as string
  ] ?? '/etc/claude-code';

interface Switches {
  /** Where the agent reads settings, given its own directories and the project's. */
  files: (directories: string[], project: string) => string[];
  /** By the setting's path, the value that keeps the hook from running. In a list, one item is enough. */
  off: Record<string, unknown>;
}

const within = (directories: string[], ...names: string[]): string[] =>
  directories.flatMap((directory) => names.map((name) => join(directory, name)));

const SWITCHES: Partial<Record<AgentName, Switches>> = {
  'claude-code': {
    files: (directories, project) => [
      ...within([...directories, join(project, '.claude')], 'settings.json', 'settings.local.json'),
      join(MANAGED_CLAUDE, 'managed-settings.json'),
    ],
    off: { disableAllHooks: true, allowManagedHooksOnly: true },
  },
  codex: {
    files: (directories, project) => within([...directories, join(project, '.codex')], 'config.toml'),
    off: { 'features.hooks': false, 'features.codex_hooks': false },
  },
  gemini: {
    files: (directories, project) => within([...directories, join(project, '.gemini')], 'settings.json'),
    off: { 'hooksConfig.enabled': false, 'hooksConfig.disabled': GEMINI_HOOK_NAME },
  },
};

/** The settings under which the agent would skip the hook, each as "KEY in FILE". */
export function switchedOff(agent: AgentName, directories: string[]): string[] {
  const { files, off = {} } = SWITCHES[agent] ?? {};
  return [...new Set(files?.(directories, process.cwd()))].flatMap((file) => {
    const settings = readSettings(file);
    const valueAt = (path: string): unknown =>
      path.split('.').reduce((value, key) => (isRecord(value) ? value[key] : undefined), settings);
    const set = Object.keys(off).filter((path) => [valueAt(path)].flat().includes(off[path]));
    return set.map((path) => `"${path}" in ${file}`);
  });
}

/** A file that cannot be read here switches nothing off in the agent either. */
function readSettings(file: string): unknown {
  try {
    return (file.endsWith('.toml') ? parseToml : parseJson)(readFileSync(file, 'utf8').trim());
  } catch {
    return undefined;
  }
}
