import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

const MODULE = 'virtual:sluice-rule-reader';
const FOLDERS = ['rules', 'src/engine', 'src/background/settings'];

/** Names the build by the sources that read rules, and not by a time, so that a rebuild gives the same bytes. */
export function ruleReaderPlugin(): Plugin {
  return {
    name: 'sluice:rule-reader',
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      const sources = FOLDERS.flatMap((folder) =>
        readdirSync(folder, { recursive: true, encoding: 'utf8' })
          .filter((path) => /\.(ts|yaml)$/.test(path))
          .map((path) => `${folder}/${path.replaceAll('\\', '/')}`),
      );
      const hash = createHash('sha256');
      // package.json gives the exact version of each library.
      for (const path of ['package.json', ...sources.sort()])
        hash.update(`${path}\0`).update(readFileSync(path));
      return `export const RULE_READER = '${hash.digest('hex')}';`;
    },
  };
}
