import { getGateStatus, pairGate, unpairGate } from '../../protocol/gate-routes';
import type { Services } from '../create-services';
import { affectsVerdicts, REJUDGE_MS } from '../requests/rejudge-on-change';
import { throttle } from '../throttle';
import { GateClient } from './gate-client';
import { GateSession } from './gate-session';

/** Connects the extension to a paired gate, and answers the options page about it. */
export function connectGate(needs: Services): void {
  const { router, settings, status } = needs;
  let session: GateSession | undefined;
  const client = new GateClient({
    changed: () => needs.announce(),
    serve: async (connection) => {
      const own = new GateSession(needs, connection);
      session = own;
      await own.run();
      if (session === own) session = undefined;
    },
  });
  settings.changed.add(() => session?.sendState());
  const rejudgeSoon = throttle(() => needs.engines.settled().then(() => session?.rejudge()), REJUDGE_MS);
  settings.changed.add(rejudgeSoon);
  needs.pause.changed.add(rejudgeSoon);
  needs.approvals.toolAllowed.add(() => session?.rejudge());
  status.gateState = () => client.status.state;
  needs.conversations.recorded.add((event) => affectsVerdicts(event) && rejudgeSoon());
  status.gatesSearches = (app) => session?.gatedSearches.has(app) ?? false;
  status.isGated = (site) => session?.gatedSites.has(site.origin) ?? false;

  router.on(getGateStatus, () => client.ready.then(() => client.status));
  router.on(pairGate, ({ code }) => client.pair(code));
  router.on(unpairGate, () => client.unpair());
}
