import * as routes from '../../protocol/ui-routes';
import type { ActivityLog } from '../activity/activity-log';
import type { ApprovalService } from '../approvals/approval-service';
import type { ApprovalWindow } from '../approvals/approval-window';
import type { Router } from '../router';
import type { Pause } from '../settings/pause';
import type { SettingsStore } from '../settings/settings-store';
import type { FloorTest } from '../status/self-test';
import type { Status } from '../status/status';
import { survey } from './survey';

interface Needs {
  router: Router;
  settings: SettingsStore;
  status: Status;
  approvals: ApprovalService;
  pause: Pause;
  activity: ActivityLog;
  floorTest: FloorTest;
  approvalWindow: ApprovalWindow;
  announce(): void;
}

export function registerPopupRoutes({
  router,
  settings,
  status,
  approvals,
  pause,
  activity,
  floorTest,
  approvalWindow,
  announce,
}: Needs): void {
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

  router.on(routes.setLockdown, ({ on }) => settings.update((stored) => ({ ...stored, lockdown: on })));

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
