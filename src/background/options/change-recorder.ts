import browser from 'webextension-polyfill';
import { canonicalJson } from '../../policy/audit-chain';
import type { Settings } from '../../policy/settings';
import { changesBetween, type SettingsChange } from '../../policy/settings-changes';
import type { Services } from '../services';

export function sentenceFor({ type, values }: SettingsChange): string {
  return browser.i18n.getMessage(`change_${type}`, values);
}

/** Logs what differs after each update, so that no way of changing a setting can go unrecorded. */
export function recordChanges({ settings, engines, activity }: Services): void {
  let known: { stored: Settings; policy: string } | undefined;
  const look = (): void => {
    const before = known;
    known = { stored: settings.stored, policy: canonicalJson(settings.policy) };
    if (!before) return;
    const changes = changesBetween(before.stored, known.stored, { now: Date.now(), discreet: true });
    const entries = changes.map((change) => ({ site: change.site, summary: sentenceFor(change) }));
    if (before.policy !== known.policy) {
      entries.push({ site: undefined, summary: browser.i18n.getMessage('change_policy') });
    }
    // Only once the update has ended does the engine know the new rules, and the new terms to mask.
    void Promise.all([settings.settled(), engines.ready]).then(() => {
      const engine = engines.current;
      for (const { site, summary } of entries) {
        activity.record({
          kind: 'change',
          site,
          // Without an engine everything would be masked, and these words are Sluice's own.
          summary: engine.rulesHash ? engine.redactText(summary) : summary,
          rulesHash: engine.rulesHash,
        });
      }
    });
  };
  void settings.ready.then(look);
  settings.changed.add(look);
}
