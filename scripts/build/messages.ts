import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export type Messages = Record<string, { message: string }>;

/**
 * Merges every messages.json under `root` into the form that `_locales` takes. Each surface keeps its own
 * file of `"name": "text with $1"` beside its code.
 */
export function mergedMessages(root = 'src'): Messages {
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => basename(path) === 'messages.json')
    .sort()
    .map((path) => join(root, path));
  const merged: Messages = {};
  for (const file of files) {
    for (const [name, message] of Object.entries(JSON.parse(readFileSync(file, 'utf8')))) {
      const fault = faultOf(name, message, merged);
      if (fault) throw new Error(`${file}: "${name}" ${fault}.`);
      merged[name] = { message: String(message) };
    }
  }
  return merged;
}

function faultOf(name: string, message: unknown, earlier: Messages): string | undefined {
  // Browsers ignore the case of a name, and refuse the whole extension over one bad message.
  if (!/^[a-z0-9_]+$/.test(name)) return 'must be written with a-z, 0-9 and _ only';
  if (typeof message !== 'string' || !message) return 'must be a text';
  if (/\$\w+\$/.test(message)) return 'has a named placeholder; use $1 to $9, with something between them';
  if (Object.hasOwn(earlier, name)) return 'is defined in another file too';
  return undefined;
}
