import * as v from 'valibot';
import { GrantSchema } from './grant';
import { type Dependency, OriginSchema, SiteSchema } from './site';

export const SETTINGS_VERSION = 2;

export const PortSchema = v.pipe(
  v.number(),
  v.integer(),
  v.minValue(1),
  v.maxValue(65535),
  v.check((port) => port !== 80 && port !== 443, 'Shielding port 80 or 443 would block the whole web'),
);

export const SettingsSchema = v.object({
  version: v.literal(SETTINGS_VERSION),
  sites: v.optional(v.array(SiteSchema), []),
  grants: v.optional(v.array(GrantSchema), []),
  /** The person's protected terms. */
  terms: v.optional(v.array(v.string()), []),
  /** The person's rule file, as YAML. */
  rules: v.optional(v.string(), ''),
  /** The person's site profiles, each as YAML. */
  profiles: v.optional(v.array(v.string()), []),
  shieldedPorts: v.optional(v.array(PortSchema), []),
  /** Leave the browser's network prediction alone, although it leaks host names. */
  keepPrediction: v.optional(v.boolean(), false),
  /** Deny everything that would otherwise be judged. */
  lockdown: v.optional(v.boolean(), false),
  /** The sites that a migration took out of relaxed mode, until the person dismisses the notice. */
  movedToStandard: v.optional(v.array(OriginSchema), []),
});
export type Settings = v.InferOutput<typeof SettingsSchema>;

export function defaultSettings(): Settings {
  return v.parse(SettingsSchema, { version: SETTINGS_VERSION });
}

export function changeDependencies(
  settings: Settings,
  origin: string,
  change: (known: Dependency[]) => Dependency[],
): Settings {
  const sites = settings.sites.map((site) =>
    site.origin === origin ? { ...site, dependencies: change(site.dependencies) } : site,
  );
  return { ...settings, sites };
}
