import { originOf } from '../../policy/address';
import { MASK } from '../../policy/audit/term-search';
import { hostEffect, type InForce, originEffect, termEffect } from '../../policy/settings/setting-effects';
import {
  getHostEffect,
  getTermEffect,
  listAnswersInForce,
  undoLoggedAnswer,
} from '../../protocol/options-routes';
import { undoIdOf } from '../approvals/answer-effects';
import type { Services } from '../create-services';

/** Tells the options page what a change has really done, so that it need not guess. */
export function registerEffectRoutes({ router, settings, engines, approvals, announce }: Services): void {
  const inForce = async (): Promise<InForce> => {
    await settings.settled();
    return { engine: engines.current, settings: settings.effective, now: Date.now() };
  };

  router.on(getHostEffect, async ({ host }) => hostEffect(await inForce(), host));
  router.on(getTermEffect, async ({ term }) => termEffect(await inForce(), term));

  router.on(listAnswersInForce, () => [...approvals.inForce()]);

  router.on(undoLoggedAnswer, async ({ undoId, site, destination, channel, answer }) => {
    // The log masks most subdomains, but the answer's grants name their origins in full.
    const granted = settings.stored.grants.filter((grant) => undoIdOf(grant) === undoId);
    const origin = originOf(destination.split('/', 3).join('/'));
    const isKnown = origin !== undefined && !destination.split('/')[2]?.includes(MASK);
    const scopes = granted.length === 0 && isKnown ? [{ site, origin, channel }] : granted;
    await approvals.undo(undoId, { site, destination, answer }).finally(announce);
    const current = await inForce();
    return scopes.flatMap((scope) => originEffect(current, scope) ?? []);
  });
}
