import type { RuleEdit } from '../../../policy/settings/rule-edits';
import { call } from '../../../protocol/call';
import { getOptions, saveRules } from '../../../protocol/options-routes';
import { useOptions } from '../options-context';

/** Saves a change to the rule file at once, and makes the same change to an unsaved draft of it. */
export function useRuleEdit(): (edit: RuleEdit) => Promise<void> {
  const { drafts, send, setDrafts } = useOptions();
  return async (edit) => {
    // The page may not yet show a switch that was flipped a moment ago.
    const { stored } = await call(getOptions, {});
    const rules = edit(stored.rules);
    await send(saveRules, { rules, base: stored.rules });
    if (drafts.rules?.base !== stored.rules) return;
    try {
      setDrafts({ rules: { text: edit(drafts.rules.text), base: rules } });
    } catch {
      // A draft that cannot be read stays as it is, and the editor shows that the saved rules have moved on.
    }
  };
}
