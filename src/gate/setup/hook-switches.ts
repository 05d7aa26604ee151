import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isRecord } from '../json-values';

/** The settings of an agent that keep its hooks from running. */
export interface Switches {
  /** The folder in a project that it reads settings from, besides its own. */
  inProject: string;
  /** The files that it reads in each of those. */
  names: string[];
  /** An administrator's file. */
  managed?: string;
  /** By the setting's path, the value that keeps the hook from running. In a list, one item is enough. */
  off: Record<string, unknown>;
}

/** The settings under which the agent would skip the hook, each as "KEY in FILE". */
export function switchedOff({ inProject, names, managed, off }: Switches, directories: string[]): string[] {
  const folders = new Set([...directories, resolve(inProject)]);
  const files = [...folders].flatMap((folder) => names.map((name) => join(folder, name)));
  return files.concat(managed ?? []).flatMap((file) => {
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
