import type { RuleFile } from '../../engine/engine-api';
import { isEmptyRuleFile } from '../../engine/rules/parse-rule-file';
import { visible } from '../../library/visible';
import { readBytes } from '../read-input';

/** Reads rule files, and warns of each that is empty: whoever named it expects it to protect something. */
export async function readRuleFiles(names: readonly string[]): Promise<RuleFile[]> {
  const files = await Promise.all(names.map(async (name) => ({ name, content: await readBytes(name) })));
  for (const { name } of files.filter(isEmptyRuleFile))
    console.error(visible(`${name}: warning: the file is empty, so it adds no rules`));
  return files;
}
