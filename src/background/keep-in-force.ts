import browser from 'webextension-polyfill';
import { messageOf } from '../policy/explain-issues';
import { undoIdOf } from './asking/answer-effects';
import { dropItemsOfPastPages } from './asking/past-pages';
import { reconsiderOnNews } from './asking/reconsider-on-news';
import { rejudge } from './asking/rejudge';
import { applyPrediction } from './prediction';
import type { Services } from './services';
import { tellFrame } from './tell-frame';
import { serially } from './throttle';

/** Keeps the browser, the open tabs and the queue in line with the settings, and reports it when it cannot. */
export function keepInForce(services: Services): void {
  const { settings, pause, problems, floor, scripts, waiting, answers, memory, activity } = services;
  const inTurn = serially();

  const attempt = (source: string, what: string, step: () => Promise<void>): Promise<void> =>
    step().then(
      () => problems.clear(source),
      (error) => problems.report(source, 'floor', `${what}: ${messageOf(error)}`),
    );
  const apply = (): Promise<void> =>
    inTurn(async () => {
      await Promise.all([settings.ready, pause.ready]);
      await attempt('floor', "The browser refused Sluice's network rules", () => floor.apply());
      await Promise.all([
        attempt('scripts', "The browser refused Sluice's page scripts", () => scripts.apply()),
        attempt('prediction', 'Network prediction could not be switched off', () =>
          applyPrediction(settings.effective),
        ),
      ]);
      services.announce();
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
    for (const { origin } of sites) if (!settings.site(origin)) void forgetSite(services, origin);
    // The address that earned a grant must not outlive it.
    const kept = new Set(last.grants.map(({ id }) => id));
    const revoked = new Set(grants.filter(({ id }) => !kept.has(id)).map(undoIdOf));
    if (revoked.size > 0) memory.forget(({ undoId = '' }) => revoked.has(undoId));
  };
  void settings.ready.then(forgetRemoved);

  settings.changed.add(forgetRemoved);
  settings.changed.add(() => settings.effective.restrictions.forbidOverrides && pause.until && pause.set(0));
  settings.changed.add(apply);
  pause.changed.add(apply);
  /** What was let out for good, and what a page shows as refused, may both be out of date. */
  const recheckPages = async (): Promise<void> => {
    await floor.endLastingReleases();
    for (const { id: tabId = -1 } of await browser.tabs.query({ discarded: false }))
      void tellFrame({ tabId }, 'recheck', null);
  };
  answers.undone.add(recheckPages);
  // The same request may wait in another tab or frame.
  answers.remembered.add((hashes) => rejudge(services, ({ hash }) => hashes.has(hash)));
  settings.changed.add(async () => {
    if (settings.effective.lockdown) {
      answers.deny(() => true, 'lockdown');
      waiting.resetOverflow(() => true);
    }
    // New rules reach the engine a moment after the settings.
    await services.engines.settled();
    await recheckPages();
    await rejudge(services, () => true);
  });

  reconsiderOnNews(services);
  dropItemsOfPastPages(services);

  for (const signal of [waiting.changed, problems.changed]) signal.add(services.announce);
  activity.onError((error) =>
    problems.report('activity', 'storage', `The activity log cannot be written: ${messageOf(error)}`),
  );
  activity.onWritten(() => problems.clear('activity'));
  for (const event of [browser.permissions.onAdded, browser.permissions.onRemoved])
    event.addListener(checkPermission);
  browser.privacy.network.networkPredictionEnabled.onChange?.addListener(services.announce);
  // Session rules and icons are gone after a restart, so the background has to run once.
  browser.runtime.onStartup.addListener(() => undefined);

  void checkPermission();
  void apply();
  services
    .ready()
    .catch((error) => problems.report('start', 'start', `Sluice could not start: ${messageOf(error)}`));
}

/** What a script was waiting for fails. The page loads its elements again by itself, once the floor is gone. */
async function forgetSite({ waiting, memory, conversations }: Services, origin: string): Promise<void> {
  for (const { item, resume } of waiting.requests()) {
    if (item.site !== origin) continue;
    void waiting.close(item.key, resume === 'element' ? 'withdrawn' : { verdict: 'block', basis: 'person' });
  }
  waiting.resetOverflow((_tabId, site) => site === origin);
  memory.forget((answer) => answer.site === origin);
  await conversations.forgetSite(origin);
}
