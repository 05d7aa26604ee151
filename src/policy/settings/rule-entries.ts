import type { RuleFile } from '../../engine/engine-api';
import { parseRuleFile } from '../../engine/rules/parse-rule-file';
import type { RuleFileData } from '../../engine/rules/rule-schema';
import { SHIPPED_FILES } from '../../engine/rules/shipped-rules';

/** Rule files may write an id in any letter case. */
export function isShippedRule(id: string): boolean {
  const wanted = id.toLowerCase();
  return SHIPPED_FILES.some(({ data }) => data.rules?.some((entry) => entry.id.toLowerCase() === wanted));
}

/** What a rule file says. One that cannot be read says nothing: the engine reports that, and blocks all. */
export function ruleDataOf(content: RuleFile['content']): RuleFileData {
  try {
    return parseRuleFile({ name: 'rules', content }).data;
  } catch {
    return {};
  }
}
