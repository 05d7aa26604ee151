import { getGateStatus, pairGate, unpairGate } from '../../protocol/gate-routes';
import type { Services } from '../services';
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
  status.isGated = (site) => session?.gatedSites.has(site.origin) ?? false;

  router.on(getGateStatus, () => keeper.ready.then(() => keeper.status));
  router.on(pairGate, ({ code }) => keeper.pair(code));
  router.on(unpairGate, () => keeper.unpair());
}
