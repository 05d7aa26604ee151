import { recordChanges } from './activity/change-recorder';
import { createServices, type Services } from './create-services';
import type { Floor, FloorHost } from './floor/floor';
import { announceHeldCalls } from './gate/announce-held-calls';
import { connectGate } from './gate/connect-gate';
import { registerActivityRoutes } from './routes/activity-routes';
import { registerAppRoutes } from './routes/app-routes';
import { registerContentRoutes } from './routes/content-routes';
import { registerEffectRoutes } from './routes/effect-routes';
import { registerPopupRoutes } from './routes/popup-routes';
import { registerProtectionRoutes } from './routes/protection-routes';
import { registerRuleRoutes } from './routes/rule-routes';
import { registerSiteRoutes } from './routes/site-routes';
import { registerTransferRoutes } from './routes/transfer-routes';
import { syncSettings } from './sync-settings';

/** Builds the background on a browser's floor, and registers every route and listener. */
export function startBackground(createFloor: (host: FloorHost) => Floor): Services {
  const services = createServices(createFloor);
  syncSettings(services);
  registerContentRoutes(services);
  registerProtectionRoutes(services);
  registerPopupRoutes(services);
  recordChanges(services);
  registerSiteRoutes(services);
  registerRuleRoutes(services);
  registerEffectRoutes(services);
  registerTransferRoutes(services);
  registerActivityRoutes(services);
  connectGate(services);
  announceHeldCalls(services);
  registerAppRoutes(services);
  return services;
}
