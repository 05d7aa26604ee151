import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as v from 'valibot';
import type { Plugin } from 'vite';
import { parse } from 'yaml';
import { LanguageSchema } from '../../src/engine/conversation/language-schema';
import { parseRuleFile } from '../../src/engine/rules/parse-rule-file';

const READERS: Readonly<Record<string, (path: string) => unknown>> = {
  'rule-file': (path) => {
    const { name, data } = parseRuleFile({ name: `rules/${basename(path)}`, content: readFileSync(path) });
    return { name, data };
  },
  language: (path) => v.parse(LanguageSchema, parse(readFileSync(path, 'utf8'))),
};

/** Checks each shipped rule file and word list and turns it into data, so that start-up parses no YAML. */
export function rulesPlugin(): Plugin {
  return {
    name: 'sluice:rules',
    enforce: 'pre',
    load(id) {
      const [path = '', query = ''] = id.split('?');
      const read = READERS[query];
      if (!read) return undefined;
      this.addWatchFile(path);
      const code = `export default JSON.parse(${JSON.stringify(JSON.stringify(read(path)))});`;
      return { code, moduleType: 'js' };
    },
  };
}
