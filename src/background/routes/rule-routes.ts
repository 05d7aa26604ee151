import { LIMITS } from '../../engine/limits';
import { isSearchable } from '../../policy/audit/term-search';
import { parseOrExplain } from '../../policy/explain-issues';
import { applyManaged, refuseLoosening } from '../../policy/settings/managed';
import { editProfile } from '../../policy/settings/profile-edits';
import { domainOf, setHost } from '../../policy/settings/rule-edits';
import { hostEffect } from '../../policy/settings/setting-effects';
import type { Settings } from '../../policy/settings/settings';
import { TermSchema } from '../../policy/settings/settings-file';
import {
  blockDomain,
  getRuleBackup,
  listRuleBackups,
  protectTerm,
  saveProfile,
  saveRules,
} from '../../protocol/options-routes';
import type { Services } from '../create-services';
import { keepReplacedRules, readEarlierRules } from '../settings/earlier-rules';
import { updateOrRevert } from '../settings/update-floor';

/** Throws if the rules of `next` do not compile, or newly loosen what a managed policy fixes. */
export async function checkRules({ settings, engines }: Services, next: Settings): Promise<void> {
  const { stored, policy } = settings;
  refuseLoosening(next.rules, stored.rules, policy);
  const inForce = applyManaged(next, policy);
  (await engines.build({ ruleFiles: inForce.ruleFiles, terms: inForce.settings.terms })).dispose();
}

export function registerRuleRoutes(needs: Services): void {
  const { router, settings, engines } = needs;
  const withRules = async (current: Settings, rules: string): Promise<Settings> => {
    if (rules === current.rules) return current;
    await checkRules(needs, { ...current, rules });
    await keepReplacedRules(current.rules, rules);
    return { ...current, rules };
  };

  router.on(saveRules, ({ rules, base }) =>
    settings.update(async (current) => {
      if (rules !== current.rules && base !== current.rules)
        throw new Error('The rules were changed in another tab. Nothing was saved.');
      return withRules(current, rules);
    }),
  );

  router.on(blockDomain, async ({ host }) => {
    const domain = domainOf(host);
    await settings.update((current) => withRules(current, setHost(domain, 'block')(current.rules)));
    await settings.settled();
    return hostEffect({ engine: engines.current, settings: settings.effective, now: Date.now() }, domain);
  });

  router.on(listRuleBackups, async () =>
    (await readEarlierRules()).backups.map(({ savedAt, removed }) => ({ savedAt, removed })),
  );

  router.on(getRuleBackup, async ({ savedAt }) => {
    const backup = (await readEarlierRules()).backups.find((each) => each.savedAt === savedAt);
    if (!backup) throw new Error('That version is no longer kept.');
    return backup.rules;
  });

  router.on(protectTerm, ({ term, on }) =>
    settings.update((current) => {
      const others = current.terms.filter((each) => each.toLowerCase() !== term.trim().toLowerCase());
      if (!on) return { ...current, terms: others };
      if (settings.effective.terms.length >= LIMITS.terms) {
        throw new Error(`At most ${LIMITS.terms} terms can be protected.`);
      }
      const added = parseOrExplain(TermSchema, term);
      if (!isSearchable(added)) {
        throw new Error(
          'A term needs at least two letters or digits, since signs and spaces are ignored. Use a rule with a pattern for this one.',
        );
      }
      return { ...current, terms: [...others, added] };
    }),
  );

  router.on(saveProfile, (edit) =>
    updateOrRevert(needs, (current) => editProfile(current, edit, settings.policy)),
  );
}
