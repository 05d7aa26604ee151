import { LIMITS } from '../../engine/limits';
import { parseOrExplain } from '../../policy/explain-issues';
import { applyManaged, refuseLoosening } from '../../policy/managed';
import { parseProfile } from '../../policy/profile';
import { profileIdOf } from '../../policy/profile-id';
import type { Settings } from '../../policy/settings';
import { TermSchema } from '../../policy/settings-file';
import { protectTerm, saveProfile, saveRules } from '../../protocol/options-routes';
import type { Services } from '../services';
import { writePreviousRules } from './previous-rules';

/** Throws unless an engine can be built from `next`, and it loosens nothing more than is saved already. */
export async function checkRules({ settings, engines }: Services, next: Settings): Promise<void> {
  const { stored, policy } = settings;
  refuseLoosening(next.rules, stored.rules, policy);
  const inForce = applyManaged(next, policy);
  (await engines.build({ ruleFiles: inForce.ruleFiles, terms: inForce.settings.terms })).dispose();
}

export function registerRuleRoutes(services: Services): void {
  const { router, settings } = services;

  router.on(saveRules, ({ rules, base }) =>
    settings.update(async (current) => {
      if (rules === current.rules) return current;
      if (base !== current.rules)
        throw new Error('The rules were changed in another tab. Nothing was saved.');
      await checkRules(services, { ...current, rules });
      await writePreviousRules(current.rules);
      return { ...current, rules };
    }),
  );

  router.on(protectTerm, ({ term, on }) =>
    settings.update((current) => {
      const others = current.terms.filter((each) => each.toLowerCase() !== term.trim().toLowerCase());
      if (!on) return { ...current, terms: others };
      if (settings.effective.terms.length >= LIMITS.terms) {
        throw new Error(`At most ${LIMITS.terms} terms can be protected.`);
      }
      return { ...current, terms: [...others, parseOrExplain(TermSchema, term)] };
    }),
  );

  router.on(saveProfile, ({ yaml, base }) =>
    settings.update((current) => {
      if (base !== undefined && !current.profiles.includes(base)) {
        throw new Error('The profile was changed in another tab. Nothing was saved.');
      }
      const others = current.profiles.filter((each) => each !== base);
      if (yaml === undefined) return { ...current, profiles: others };
      const { id } = parseProfile(yaml);
      if (others.some((each) => profileIdOf(each) === id)) {
        throw new Error(`You already have a profile with the id "${id}".`);
      }
      if (settings.policy.sites.some((site) => site.profile === id)) {
        throw new Error(`Your organisation's policy uses the profile "${id}", so it cannot be replaced.`);
      }
      return { ...current, profiles: [...others, yaml] };
    }),
  );
}
