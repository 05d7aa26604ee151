import { hashOf } from '../../policy/audit/audit-chain';
import type { Retention } from '../../policy/audit/retention';
import { checkCapacity } from '../../policy/settings/capacity';
import { checkProfiles } from '../../policy/settings/profile-edits';
import type { Settings } from '../../policy/settings/settings';
import { changesBetween } from '../../policy/settings/settings-changes';
import {
  importedSettings,
  readSettingsFile,
  type SettingsFile,
  writeSettingsFile,
} from '../../policy/settings/settings-file';
import { exportSettings, importSettings, previewImport } from '../../protocol/options-routes';
import { readLog } from '../activity/activity-database';
import { sentenceFor } from '../activity/change-recorder';
import { englishMessage } from '../activity/english-message';
import type { Services } from '../create-services';
import { keepReplacedRules } from '../settings/earlier-rules';
import { updateOrRevert } from '../settings/update-floor';
import { checkRules } from './rule-routes';

export function registerTransferRoutes(needs: Services): void {
  const { router, settings, activity } = needs;
  // A damaged log must not keep the settings from being saved or restored.
  const currentRetention = (): Promise<Retention | undefined> =>
    activity
      .database()
      .then(async (database) => (await readLog(database, 0, 0)).state.retention)
      .catch(() => undefined);
  const checkedImport = async (current: Settings, file: SettingsFile, now: number): Promise<Settings> => {
    const next = importedSettings(current, file, now);
    checkProfiles(next, current, settings.policy);
    checkCapacity(next, current, settings.policy);
    await checkRules(needs, next);
    return next;
  };

  router.on(exportSettings, async ({ terms }) =>
    writeSettingsFile(settings.stored, { retention: await currentRetention(), terms, now: Date.now() }),
  );

  router.on(previewImport, async ({ file: text }) => {
    const file = readSettingsFile(text);
    const { stored } = settings;
    const now = Date.now();
    const next = await checkedImport(stored, file, now);
    const changes = changesBetween(stored, next, { now }).map((change) => ({
      site: change.site,
      summary: sentenceFor(change),
      loosens: change.loosens,
    }));
    const { retention } = file;
    const kept = await currentRetention();
    if (retention && kept && hashOf(retention) !== hashOf(kept)) {
      const shorter = retention.days < kept.days || retention.records < kept.records;
      const summary = englishMessage(shorter ? 'change_retention_shorter' : 'change_retention', [
        String(retention.days),
        String(retention.records),
      ]);
      changes.push({ site: undefined, summary, loosens: shorter });
    }
    return { changes, rules: next.rules === stored.rules ? undefined : next.rules, base: hashOf(stored) };
  });

  router.on(importSettings, async ({ file: text, base }) => {
    const file = readSettingsFile(text);
    await updateOrRevert(needs, async (current) => {
      if (hashOf(current) !== base) {
        throw new Error(
          'The settings have changed since the preview. Nothing was imported: choose the file again.',
        );
      }
      const next = await checkedImport(current, file, Date.now());
      if (next.rules !== current.rules) await keepReplacedRules(current.rules, next.rules);
      return next;
    });
    const kept = await currentRetention();
    if (file.retention && kept && hashOf(file.retention) !== hashOf(kept))
      await activity.setRetention(file.retention);
  });
}
