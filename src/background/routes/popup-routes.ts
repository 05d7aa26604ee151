import * as routes from '../../protocol/ui-routes';
import type { Services } from '../create-services';
import { survey } from './survey';

export function registerPopupRoutes(needs: Services): void {
  const { router, settings, status, approvals, pause, activity, floorTest, approvalWindow, announce } = needs;

  router.on(routes.getOverview, ({ tabId }) => status.overview(tabId));
  router.on(routes.surveyTab, ({ tabId }) => survey(tabId, settings));
  router.on(routes.runSelfTest, ({ tabId }) => floorTest.run(tabId));
  router.on(routes.answerItems, ({ ids, answer }) => approvals.answer(ids, answer).finally(announce));
  router.on(routes.closeApproval, (_input, sender) => approvalWindow.closeIfDone(sender.tab?.id ?? -1));
  router.on(routes.undoAnswer, ({ undoId }) => approvals.undo(undoId).finally(announce));

  router.on(routes.pause, async ({ minutes }) => {
    const { restrictions, lockdown } = settings.effective;
    if (minutes > 0 && restrictions.forbidOverrides)
      throw new Error("Your organisation's policy does not let you pause Sluice.");
    if (minutes > 0 && lockdown) throw new Error('End the lockdown before you pause Sluice.');
    await pause.set(minutes);
    activity.record({ kind: 'change', summary: minutes > 0 ? `Paused for ${minutes} min` : 'Pause ended' });
  });

  router.on(routes.setLockdown, async ({ on }) => {
    // First, so that the pause ends even if the settings cannot be saved.
    if (on && pause.until) await pause.set(0);
    await settings.update((stored) => ({ ...stored, lockdown: on }));
  });

  router.on(routes.dismissModeNotice, () =>
    settings.update((stored) => ({ ...stored, movedToStandard: [] })),
  );

  router.on(routes.keepPrediction, ({ keep }) => {
    if (keep && settings.effective.restrictions.sites.length > 0) {
      throw new Error("Your organisation's policy keeps network prediction off.");
    }
    return settings.update((stored) => ({ ...stored, keepPrediction: keep }));
  });
}
