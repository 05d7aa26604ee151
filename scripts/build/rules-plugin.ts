import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Plugin } from 'vite';
import { parseRuleFile } from '../../src/engine/rules/parse-rule-file';

const SUFFIX = '?rule-file';

/** Checks each shipped rule file and turns it into data, so that start-up parses no YAML. */
export function rulesPlugin(): Plugin {
  return {
    name: 'sluice:rules',
    enforce: 'pre',
    load(id) {
      if (!id.endsWith(SUFFIX)) return undefined;
      const path = id.slice(0, -SUFFIX.length);
      this.addWatchFile(path);
      const { name, data } = parseRuleFile({ name: `rules/${basename(path)}`, content: readFileSync(path) });
      const code = `export default JSON.parse(${JSON.stringify(JSON.stringify({ name, data }))});`;
      return { code, moduleType: 'js' };
    },
  };
}
