import type { ComponentType } from 'preact';
import { SitesView } from './sites/sites-view';

/** Each view is at `#NAME`. All but the first load on demand, so the page opens without the editor and the engine. */
export const VIEWS = {
  sites: async () => SitesView,
  rules: async () => (await import('./rules/rules-view')).RulesView,
  check: async () => (await import('./check/check-view')).CheckView,
  activity: async () => (await import('./activity/activity-view')).ActivityView,
  profiles: async () => (await import('./profiles/profiles-view')).ProfilesView,
  gate: async () => (await import('./gate/gate-view')).GateView,
  settings: async () => (await import('./settings/settings-view')).SettingsView,
} satisfies Record<string, () => Promise<ComponentType>>;

export type ViewName = keyof typeof VIEWS;
export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];
