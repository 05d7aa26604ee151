import type { Services } from '../services';
import { registerActivityRoutes } from './activity-routes';
import { recordChanges } from './change-recorder';
import { registerRuleRoutes } from './rule-routes';
import { registerSiteRoutes } from './site-routes';
import { registerTransferRoutes } from './transfer-routes';

/** Everything that the options page asks of the background. */
export function registerOptions(services: Services): void {
  recordChanges(services);
  registerSiteRoutes(services);
  registerRuleRoutes(services);
  registerTransferRoutes(services);
  registerActivityRoutes(services);
}
