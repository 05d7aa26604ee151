import browser from 'webextension-polyfill';
import { messageOf } from '../policy/explain-issues';
import { checkCapacity, excessIn, usageOf } from '../policy/settings/capacity';
import { undoIdOf } from './approvals/answer-effects';
import type { Services } from './create-services';
import { dropItemsOfPastPages } from './queue/past-pages';
import { rejudge } from './requests/rejudge';
import { rejudgeOnConversationChange } from './requests/rejudge-on-change';
import { applyPrediction } from './settings/prediction';
import { tellFrame } from './tabs/tell-frame';
import { serially } from './throttle';

/** Keeps the browser, the open tabs and the queue in line with the settings, and reports it when it cannot. */
export function syncSettings(needs: Services): void {
  const { settings, pause, problems, floor, scripts, queue, approvals, memory, activity } = needs;
  const inTurn = serially();

  const attempt = (source: string, what: string, step: () => Promise<void>): Promise<void> =>
    step().then(
      () => problems.clear(source),
      (error) => problems.report(source, 'floor', `${what}: ${messageOf(error)}`),
    );
  settings.checks.push(async (next) => checkCapacity(next, settings.stored, settings.policy));
  // A policy cannot be refused as a person's change is. All of it is still handed to the browser.
  const reportExcess = (): void => {
    const excess = settings.policy.active && excessIn(usageOf(settings.stored, settings.policy));
    if (excess)
      problems.report('capacity', 'rules', `The managed policy and your settings are too large: ${excess}`);
    else problems.clear('capacity');
  };
  const apply = (): Promise<void> =>
    inTurn(async () => {
      await Promise.all([settings.ready, pause.ready]);
      reportExcess();
      await attempt('floor', "The browser refused Sluice's network rules", () => floor.apply());
      await Promise.all([
        attempt('scripts', "The browser refused Sluice's page scripts", () => scripts.apply()),
        attempt('prediction', 'Network prediction could not be switched off', () =>
          applyPrediction(settings.effective),
        ),
      ]);
      needs.announce();
    });

  const checkPermission = async (): Promise<void> => {
    if (await browser.permissions.contains({ origins: ['<all_urls>'] })) problems.clear('permission');
    else
      problems.report(
        'permission',
        'permission',
        'Sluice lacks access to all sites, and cannot see or stop requests without it.',
      );
  };

  let last = settings.effective;
  const forgetRemoved = (): void => {
    const { sites, grants } = last;
    last = settings.effective;
    for (const { origin } of sites) if (!settings.site(origin)) void forgetSite(needs, origin);
    // "Always allow" also remembers the URL that was answered, which would still load after Revoke.
    const kept = new Set(last.grants.map(({ id }) => id));
    const revoked = new Set(grants.filter(({ id }) => !kept.has(id)).map(undoIdOf));
    if (revoked.size > 0) memory.forget(({ undoId = '' }) => revoked.has(undoId));
  };
  void settings.ready.then(forgetRemoved);

  settings.changed.add(forgetRemoved);
  settings.changed.add(async () => {
    const { lockdown, restrictions } = settings.effective;
    if (pause.until && (lockdown || restrictions.forbidOverrides)) await pause.set(0);
  });
  settings.changed.add(apply);
  pause.changed.add(apply);
  /** Ends the releases of scripts, styles and fonts, and has each page ask again about its stopped elements. */
  const recheckPages = async (): Promise<void> => {
    await floor.endLastingReleases(settings.effective.lockdown);
    for (const { id: tabId = -1 } of await browser.tabs.query({ discarded: false }))
      void tellFrame({ tabId }, 'recheck', null);
  };
  approvals.undone.add(recheckPages);
  pause.changed.add(async () => {
    await recheckPages();
    if (pause.until) await rejudge(needs, () => true);
  });
  // The same request may wait in another tab or frame.
  approvals.remembered.add((hashes) => rejudge(needs, ({ hash }) => hashes.has(hash)));
  settings.changed.add(async () => {
    if (settings.effective.lockdown) {
      approvals.deny(() => true, 'lockdown');
      queue.resetOverflow(() => true);
    }
    // New rules reach the engine a moment after the settings.
    await needs.engines.settled();
    await recheckPages();
    await rejudge(needs, () => true);
  });

  rejudgeOnConversationChange(needs);
  dropItemsOfPastPages(needs);

  for (const signal of [queue.changed, problems.changed]) signal.add(needs.announce);
  activity.failed.add((error) =>
    problems.report('activity', 'storage', `The activity log cannot be written: ${messageOf(error)}`),
  );
  activity.written.add(() => problems.clear('activity'));
  for (const event of [browser.permissions.onAdded, browser.permissions.onRemoved])
    event.addListener(checkPermission);
  browser.privacy.network.networkPredictionEnabled.onChange?.addListener(needs.announce);
  // Session rules and icons are gone after a restart, so the background has to run once.
  browser.runtime.onStartup.addListener(() => undefined);

  void checkPermission();
  void apply();
  needs
    .ready()
    .catch((error) => problems.report('start', 'start', `Sluice could not start: ${messageOf(error)}`));
}

/** Drops what is kept for a removed site. Its held requests fail, and its page reloads stopped elements by itself. */
async function forgetSite(
  { queue, memory, stops, allowedTools, conversations }: Services,
  origin: string,
): Promise<void> {
  for (const { item, resume } of queue.requests()) {
    if (item.site !== origin) continue;
    void queue.close(item.key, resume === 'element' ? 'withdrawn' : { verdict: 'block', basis: 'person' });
  }
  queue.resetOverflow((_tabId, site) => site === origin);
  memory.forget((answer) => answer.site === origin);
  stops.forgetSite(origin);
  allowedTools.remove(({ site }) => site === origin);
  await conversations.forgetSite(origin);
}
