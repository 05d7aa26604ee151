import { type RecorderNeeds, recordChanges } from '../activity/change-recorder';
import { type ActivityRouteNeeds, registerActivityRoutes } from './activity-routes';
import { type EffectRouteNeeds, registerEffectRoutes } from './effect-routes';
import { type RuleRouteNeeds, registerRuleRoutes } from './rule-routes';
import { registerSiteRoutes, type SiteRouteNeeds } from './site-routes';
import { registerTransferRoutes, type TransferRouteNeeds } from './transfer-routes';

type Needs = RecorderNeeds &
  SiteRouteNeeds &
  RuleRouteNeeds &
  EffectRouteNeeds &
  TransferRouteNeeds &
  ActivityRouteNeeds;

/** Everything that the options page asks of the background. */
export function registerOptionsRoutes(needs: Needs): void {
  recordChanges(needs);
  registerSiteRoutes(needs);
  registerRuleRoutes(needs);
  registerEffectRoutes(needs);
  registerTransferRoutes(needs);
  registerActivityRoutes(needs);
}
