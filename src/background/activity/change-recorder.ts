import { canonicalJson } from '../../policy/audit/audit-chain';
import { termMasker } from '../../policy/audit/term-search';
import type { Settings } from '../../policy/settings/settings';
import { changesBetween, type SettingsChange } from '../../policy/settings/settings-changes';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import type { ActivityLog } from './activity-log';
import { englishMessage } from './english-message';

interface Needs {
  settings: SettingsStore;
  engines: EngineHost;
  activity: ActivityLog;
}

/** A mode or a kind of request is named as the rest of the interface names it. */
function wordsFor({ type, values }: SettingsChange): string[] {
  if (type === 'site_added' || type.startsWith('mode_'))
    return values.map((mode) => englishMessage(`mode_${mode}`));
  if (!/^(?:dependency|grant)_/.test(type)) return values;
  return values.with(0, englishMessage(`channels_${values[0]}`));
}

export function sentenceFor(change: SettingsChange): string {
  return englishMessage(`change_${change.type}`, wordsFor(change));
}

/**
 * Logs what differs after each update, so that no way of changing a setting can go unrecorded. It also tells the
 * log which terms to mask.
 */
export function recordChanges({ settings, engines, activity }: Needs): void {
  let known: { stored: Settings; policy: string } | undefined;
  let maskedTerms = '';
  const look = (): void => {
    const { terms } = settings.effective;
    if (terms.join('\n') !== maskedTerms) activity.maskWith(termMasker(terms));
    maskedTerms = terms.join('\n');
    const before = known;
    known = { stored: settings.stored, policy: canonicalJson(settings.policy) };
    if (!before) return;
    const changes = changesBetween(before.stored, known.stored, { now: Date.now(), discreet: true });
    const entries = changes.map((change) => ({ site: change.site, summary: sentenceFor(change) }));
    if (before.policy !== known.policy) {
      entries.push({ site: undefined, summary: englishMessage('change_policy') });
    }
    // Only once the update has ended does the engine know the new rules, and the new terms to mask.
    void Promise.all([settings.settled(), engines.ready]).then(() => {
      const engine = engines.current;
      for (const { site, summary } of entries) {
        activity.record({
          kind: 'change',
          site,
          // An engine that failed to start has no hash, and would mask the whole sentence.
          summary: engine.rulesHash ? engine.redactText(summary) : summary,
          rulesHash: engine.rulesHash,
        });
      }
    });
  };
  void settings.ready.then(look);
  settings.changed.add(look);
}
