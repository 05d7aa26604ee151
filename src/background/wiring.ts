import { createServices, type Services } from './create-services';
import type { Floor, FloorHost } from './floor/floor';
import { linkGate } from './gate/connect-gate';
import { startApps } from './routes/app-routes';
import { handleContent } from './routes/content-routes';
import { registerOptions } from './routes/options-routes';
import { handlePopup } from './routes/popup-routes';
import { handleSites } from './routes/protection-routes';
import { keepInForce } from './settings/sync-settings';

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
