import * as v from 'valibot';
import { parseOrExplain } from '../explain-issues';
import { allProfiles, profileAt } from './profiles';
import { SETTINGS_VERSION, type Settings, SettingsSchema } from './settings';
import type { Site } from './site';

/** Reads the stored settings of any version. Throws an error that names the fault. */
export function readStoredSettings(record: unknown): Settings {
  if (!v.is(v.looseObject({ version: v.literal(1) }), record)) return parseOrExplain(SettingsSchema, record);
  return tightenHostedChats(parseOrExplain(SettingsSchema, { ...record, version: SETTINGS_VERSION }));
}

/**
 * In version 1, the first-run page put a hosted chat with an unconfirmed profile in relaxed mode, which nothing
 * tells from the person's own choice. Those go to standard mode, unless they are relaxed in `chosen` too.
 */
export function tightenHostedChats(settings: Settings, chosen: readonly Site[] = []): Settings {
  const isRelaxed = (site: Site): boolean => site.mode === 'relaxed';
  const moved = settings.sites
    .filter(isRelaxed)
    .map(({ origin }) => origin)
    .filter((origin) => profileAt(origin, allProfiles(settings.profiles))?.verified === 'unconfirmed')
    .filter((origin) => !chosen.some((site) => site.origin === origin && isRelaxed(site)));
  return {
    ...settings,
    sites: settings.sites.map((site) => (moved.includes(site.origin) ? { ...site, mode: 'standard' } : site)),
    movedToStandard: [...new Set([...settings.movedToStandard, ...moved])],
  };
}
