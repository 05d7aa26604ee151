import * as v from 'valibot';
import type { RuleFile } from '../../engine/engine-api';
import { LIMITS } from '../../engine/limits';
import { parseRuleFile } from '../../engine/rules/parse-rule-file';
import { RuleError } from '../../engine/rules/rule-error';
import { parseSiteAddress } from '../address';
import { messageOf, parseOrExplain } from '../explain-issues';
import { MODES, type Mode, stricterMode } from '../verdict/mode';
import { profileIdOf } from './profile-id';
import { allProfiles, profileAt } from './profiles';
import { PortSchema, type Settings } from './settings';
import { DependencySchema, type Site, SiteSchema } from './site';
import { type Tightened, tightenRules } from './tighten-rules';
import { usableRules } from './usable-rules';

const MANAGED_VERSION = 1;
export const MANAGED_RULES_NAME = 'managed policy';
export const USER_RULES_NAME = 'your rules';
const RULES_FIELD = 'rules';

const ManagedSiteSchema = v.strictObject({
  address: v.string(),
  mode: v.optional(v.picklist(MODES), 'standard'),
  profile: v.optional(v.string()),
  dependencies: v.optional(v.array(DependencySchema), []),
  proxyPaths: SiteSchema.entries.proxyPaths,
  allowWebRtc: v.optional(v.boolean(), false),
});

const ManagedTermSchema = v.pipe(
  v.string(),
  v.maxLength(LIMITS.termLength, `A term may have at most ${LIMITS.termLength} characters`),
);

/** public/managed-schema.json states the same fields for Chromium. */
export const MANAGED_FIELDS = {
  version: v.literal(MANAGED_VERSION),
  sites: v.array(v.unknown()),
  minimumMode: v.picklist(MODES),
  forbidOverrides: v.boolean(),
  /** A rule file, line by line: registry and plist strings do not take line breaks well. */
  rules: v.union([v.string(), v.array(v.string())]),
  terms: v.array(ManagedTermSchema),
  shieldedPorts: v.array(PortSchema),
};
const PolicySchema = v.partial(v.strictObject(MANAGED_FIELDS));

/** What an administrator has set through the browser's `storage.managed`. */
export interface ManagedPolicy {
  /** Whether any policy is set. */
  active: boolean;
  sites: Site[];
  minimumMode?: Mode;
  forbidOverrides: boolean;
  rules: string;
  terms: string[];
  shieldedPorts: number[];
  /** Set when part of the policy could not be read. The rest applies, in `strict` and with no overrides. */
  problem?: string;
}

export const NO_POLICY: ManagedPolicy = {
  active: false,
  sites: [],
  forbidOverrides: false,
  rules: '',
  terms: [],
  shieldedPorts: [],
};

export interface Managed {
  /** What is in force. Never store it: it holds the policy's sites and terms. */
  settings: Settings;
  /** All that the engine lays over the shipped rules, the person's own rules included. */
  ruleFiles: RuleFile[];
  restrictions: Restrictions;
}

/** What an administrator's policy has fixed. */
export interface Restrictions {
  sites: string[];
  minimumMode?: Mode;
  /** The loosest mode of each of `sites`. */
  siteModes?: Record<string, Mode>;
  /** No "Allow anyway" and no pause. */
  forbidOverrides: boolean;
}

/** Never throws. Each field and each entry of a list is read by itself, so one mistake does not void the others. */
export function parseManagedPolicy(stored: Record<string, unknown>): ManagedPolicy {
  const faults: string[] = [];
  const attempt = <Value>(place: string, read: () => Value): Value[] => {
    try {
      return [read()];
    } catch (error) {
      faults.push(place + messageOf(error));
      return [];
    }
  };
  for (const [name, value] of Object.entries(stored))
    attempt('', () => parseOrExplain(PolicySchema, { [name]: value }));
  const fields = v.parse(PolicySchema, readableFields(PolicySchema, stored));
  const policy: ManagedPolicy = {
    active: Object.keys(stored).length > 0,
    sites: (fields.sites ?? []).flatMap((site, index) => {
      const place = `site ${index + 1}: `;
      const [whole] = attempt(place, () => readSite(site));
      if (whole || !v.is(v.looseObject({ address: v.string() }), site)) return whole ?? [];
      return attempt(place, () =>
        readSite(readableFields(ManagedSiteSchema, site, { address: site.address })),
      );
    }),
    minimumMode: fields.minimumMode,
    forbidOverrides: fields.forbidOverrides ?? false,
    rules: [fields.rules ?? []].flat().join('\n'),
    terms: fields.terms ?? [],
    shieldedPorts: fields.shieldedPorts ?? [],
  };
  if (policy.rules) attempt('', () => parseRuleFile({ name: RULES_FIELD, content: policy.rules }));
  for (const { profile } of policy.sites) {
    if (profile && !allProfiles([]).some(({ id }) => id === profile))
      faults.push(`no shipped profile has the id "${profile}"`);
  }
  return faults.length > 0 ? failClosed(policy, [...new Set(faults)].join('; ')) : policy;
}

/** `input` without the fields, and the entries of its lists, that `schema` refuses beside the `required` fields. */
function readableFields(schema: v.GenericSchema, input: object, required: object = {}): object {
  const entries = Object.entries(input).flatMap(([name, value]) => {
    const fits = (each: unknown): boolean => v.is(schema, { ...required, [name]: each });
    const readable = Array.isArray(value) ? value.filter((entry) => fits([entry])) : value;
    return fits(readable) ? [[name, readable]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * The policy with only the rules that an engine takes. `build` throws for files that it refuses. The
 * person's rules come along at first, since an engine knows the files that it has passed before only as a whole.
 */
export async function withUsableRules(
  policy: ManagedPolicy,
  userRules: string,
  build: (files: RuleFile[]) => Promise<void>,
): Promise<ManagedPolicy> {
  const faultIn = (files: RuleFile[]): Promise<string | undefined> =>
    build(files).then(() => undefined, messageOf);
  const faultOf = (content: string): Promise<string | undefined> => faultIn([{ name: RULES_FIELD, content }]);
  if (!policy.rules.trim() || !(await faultIn(ruleFilesFor(userRules, policy)))) return policy;
  const fault = await faultOf(policy.rules);
  // The fault may be the person's, or that of an engine which cannot start at all.
  if (!fault || (await faultIn([]))) return policy;
  const rules = await usableRules(policy.rules, async (content) => !(await faultOf(content)));
  return failClosed({ ...policy, rules }, fault);
}

/** The engine takes only so many terms. `applyManaged` keeps the first, which are the policy's. */
export function withTermLimit(policy: ManagedPolicy, settings: Settings): ManagedPolicy {
  const { size } = new Set([...policy.terms, ...settings.terms]);
  if (!policy.active || size <= LIMITS.terms) return policy;
  return failClosed(policy, `its terms and yours are ${size}, and only the first ${LIMITS.terms} apply`);
}

export function failClosed(policy: ManagedPolicy, cause: string): ManagedPolicy {
  if (policy.problem?.includes(cause)) return policy;
  const problem = policy.problem ? `${policy.problem}; ${cause}` : `The managed policy is invalid: ${cause}`;
  return { ...policy, active: true, minimumMode: 'strict', forbidOverrides: true, problem };
}

function readSite(input: unknown): Site {
  const { address, ...site } = parseOrExplain(
    ManagedSiteSchema,
    typeof input === 'string' ? { address: input } : input,
  );
  const origin = parseSiteAddress(address);
  return { origin, ...site, profile: site.profile ?? profileAt(origin, allProfiles([]))?.id };
}

/** Lays the policy over the person's settings. Of theirs, only what is at least as strict stays. */
export function applyManaged(settings: Settings, policy: ManagedPolicy): Managed {
  const managed = new Map<string, Site>();
  // Whatever else the person set for a managed site is left out: a dependency or a profile opens a way out.
  for (const site of [...policy.sites, ...settings.sites]) {
    const first = managed.get(site.origin);
    if (first) managed.set(site.origin, { ...first, mode: stricterMode(first.mode, site.mode) });
    else if (policy.sites.includes(site)) managed.set(site.origin, site);
  }
  const own = settings.sites
    .filter((site) => !managed.has(site.origin))
    .map((site) =>
      lendsToManaged(site.origin, policy) ? withoutDependencies(site, settings.profiles) : site,
    );
  const sites = [...managed.values(), ...own];
  const { minimumMode, forbidOverrides } = policy;
  const siteModes = Object.fromEntries(
    policy.sites.map(({ origin, mode }) => [origin, stricterMode(mode, minimumMode ?? mode)]),
  );
  return {
    settings: {
      ...settings,
      sites: sites.map((site) => ({ ...site, mode: stricterMode(site.mode, minimumMode ?? site.mode) })),
      terms: [...new Set([...policy.terms, ...settings.terms])].slice(
        0,
        policy.active ? LIMITS.terms : undefined,
      ),
      profiles: settings.profiles.filter(
        (yaml) => !policy.sites.some(({ profile }) => profile && profile === profileIdOf(yaml)),
      ),
      shieldedPorts: [...new Set([...policy.shieldedPorts, ...settings.shieldedPorts])],
      keepPrediction: settings.keepPrediction && managed.size === 0,
    },
    ruleFiles: ruleFilesFor(settings.rules, policy),
    restrictions: { sites: [...managed.keys()], minimumMode, siteModes, forbidOverrides },
  };
}

/** Chromium's rules ignore ports and include subdomains, so such a site's dependencies would hold for a managed one. */
export function lendsToManaged(origin: string, policy: ManagedPolicy): boolean {
  const { hostname } = new URL(origin);
  return policy.sites.some((site) => `.${new URL(site.origin).hostname}`.endsWith(`.${hostname}`));
}

function withoutDependencies(site: Site, userProfiles: readonly string[]): Site {
  const profile = allProfiles(userProfiles).find(({ id }) => id === site.profile);
  return { ...site, dependencies: [], profile: profile?.dependencies.length === 0 ? profile.id : undefined };
}

/** What the engine lays over the shipped rules. Under a policy, of the person's rules only what tightens. */
export function ruleFilesFor(userRules: string, policy: ManagedPolicy): RuleFile[] {
  return [
    { name: MANAGED_RULES_NAME, content: policy.rules },
    { name: USER_RULES_NAME, content: underPolicy(userRules, policy).content },
  ].filter((file) => file.content.trim() !== '');
}

export function underPolicy(userRules: string, policy: ManagedPolicy): Tightened {
  const asWritten = { content: userRules, refused: [] };
  if (!policy.active || !userRules.trim()) return asWritten;
  try {
    const managed = parseRuleFile({ name: MANAGED_RULES_NAME, content: policy.rules });
    return tightenRules({ name: USER_RULES_NAME, content: userRules }, managed);
  } catch (error) {
    // The engine refuses the same file, and says where.
    if (error instanceof RuleError) return asWritten;
    throw error;
  }
}

/** Parts that were saved before the policy came have no effect, but need not be deleted before the next save. */
export function refuseLoosening(rules: string, saved: string, policy: ManagedPolicy): void {
  const tolerated = new Set(underPolicy(saved, policy).refused.map(({ part }) => part));
  const fresh = underPolicy(rules, policy).refused.find(({ part }) => !tolerated.has(part));
  if (fresh) throw fresh.error;
}
