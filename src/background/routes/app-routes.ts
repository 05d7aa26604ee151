import { originOf } from '../../policy/address';
import { declareTool, listProfiles, recognisePage } from '../../protocol/app-routes';
import { hideAlerts, summariseAlerts } from '../../protocol/content-routes';
import { dismissAlerts, stopRun } from '../../protocol/ui-routes';
import { carryTypedUrls } from '../conversations/carry-typed-urls';
import { recogniseTab } from '../conversations/recognise-tab';
import type { Services } from '../create-services';
import { followProfiles, saveDeclaration } from '../requests/declare-tool';
import { updateOrRevert } from '../settings/update-floor';
import { ToolWatch } from '../status/tool-watch';

export function registerAppRoutes(needs: Services): void {
  const { router, settings, status } = needs;
  carryTypedUrls(needs.conversations);
  followProfiles(needs);
  const watch = new ToolWatch(needs);
  status.alerts = () => watch.alerts();
  router.on(stopRun, ({ alertId }) => watch.stopRun(alertId));
  router.on(dismissAlerts, ({ alertIds }) => watch.dismiss(alertIds));
  router.on(summariseAlerts, (_input, { tab, frameId }) =>
    frameId === 0 ? watch.summary(tab?.id ?? -1) : null,
  );
  router.on(hideAlerts, (_input, { tab }) => watch.hideNotice(tab?.id ?? -1));
  router.on(listProfiles, () => settings.effective.knownProfiles);
  router.on(declareTool, (declaration) => saveDeclaration(declaration, needs));

  // A site that was protected by its address gets its profile once its page is seen.
  router.on(recognisePage, async ({ reader }, { tab, frameId, url }) => {
    const site = settings.site(originOf(url));
    if (!site || site.noProfile || tab?.id === undefined || frameId !== 0) return null;
    const { knownProfiles } = settings.effective;
    const known = settings.profileOf(site);
    if (known) return known;
    const profile = await recogniseTab(tab.id, knownProfiles);
    // Traffic alone is enough to read a stream, but not to give the site another app's dependencies.
    if (!profile) return knownProfiles.find((each) => reader && each.reader === reader) ?? null;
    if (settings.stored.sites.some((each) => each.origin === site.origin && !each.profile)) {
      // Not awaited: the page's history is waiting to be read, and its images to be judged.
      updateOrRevert(needs, (stored) => ({
        ...stored,
        sites: stored.sites.map((each) =>
          each.origin === site.origin ? { ...each, profile: each.profile ?? profile.id } : each,
        ),
      })).catch(console.error);
    }
    return profile;
  });
}
