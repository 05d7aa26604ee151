import { getGateStatus, pairGate, unpairGate } from '../../protocol/gate-routes';
import { isNews, REJUDGE_MS } from '../asking/reconsider-on-news';
import type { Services } from '../services';
import { throttle } from '../throttle';
import { GateSession } from './gate-session';
import { LinkKeeper } from './link-keeper';

/** Connects the extension to a paired gate, and answers the options page about it. */
export function linkGate(services: Services): void {
  const { router, settings, status } = services;
  let session: GateSession | undefined;
  const keeper = new LinkKeeper({
    changed: () => services.announce(),
    serve: async (connection) => {
      const own = new GateSession(services, connection);
      session = own;
      await own.run();
      if (session === own) session = undefined;
    },
  });
  settings.changed.add(() => session?.sendState());
  const rejudgeSoon = throttle(() => services.engines.settled().then(() => session?.rejudge()), REJUDGE_MS);
  settings.changed.add(rejudgeSoon);
  services.conversations.recorded.add((event) => isNews(event) && rejudgeSoon());
  status.isGated = (site) => session?.gatedSites.has(site.origin) ?? false;

  router.on(getGateStatus, () => keeper.ready.then(() => keeper.status));
  router.on(pairGate, ({ code }) => keeper.pair(code));
  router.on(unpairGate, () => keeper.unpair());
}
