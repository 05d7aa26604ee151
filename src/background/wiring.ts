import { startApps } from './apps/start-apps';
import { createServices, type Services } from './create-services';
import type { Floor, FloorHost } from './floor/floor';
import { linkGate } from './gate/link-gate';
import { handleContent } from './handlers/content-handlers';
import { handlePopup } from './handlers/popup-handlers';
import { handleSites } from './handlers/site-handlers';
import { keepInForce } from './keep-in-force';
import { registerOptions } from './options/register-options';

/** Builds the background on a browser's floor, and registers every route and listener. */
export function startBackground(createFloor: (host: FloorHost) => Floor): Services {
  const services = createServices(createFloor);
  keepInForce(services);
  handleContent(services);
  handleSites(services);
  handlePopup(services);
  registerOptions(services);
  linkGate(services);
  startApps(services);
  return services;
}
