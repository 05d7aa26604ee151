import * as v from 'valibot';
import browser from 'webextension-polyfill';
import type { RuleFile } from '../../engine/engine-api';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { narrowedTo } from '../../policy/settings/exact-dependencies';
import {
  applyManaged,
  type ManagedPolicy,
  NO_POLICY,
  type Restrictions,
  withTermLimit,
  withUsableRules,
} from '../../policy/settings/managed';
import { readStoredSettings } from '../../policy/settings/migrate-settings';
import type { Profile } from '../../policy/settings/profile';
import { allProfiles } from '../../policy/settings/profiles';
import { defaultSettings, PortSchema, type Settings, SettingsSchema } from '../../policy/settings/settings';
import { OriginSchema, type Site, SiteSchema } from '../../policy/settings/site';
import { blockedHostTest } from '../../policy/verdict/blocked-hosts';
import type { Problems } from '../problems';
import { Signal } from '../signal';
import { readState, writeState } from '../storage/state-database';
import { serially } from '../throttle';
import { onManagedPolicyChanged, readManagedPolicy } from './managed-policy';
import { RuleCache } from './rule-cache';

const RECORD = 'settings';
const DAMAGED_RECORD = 'damaged-settings';

/** A second copy of what must stay closed, in another store, in case the first is lost. */
const SpareSchema = v.object({
  version: v.literal(1),
  origins: v.array(OriginSchema),
  shieldedPorts: v.array(PortSchema),
});

/** The settings in force: the person's, with the administrator's policy and the sites' profiles laid over. */
export interface Effective extends Settings {
  ruleFiles: RuleFile[];
  restrictions: Restrictions;
  knownProfiles: Profile[];
}

export class SettingsStore {
  /** `update` resolves only after these listeners have, so that a change is in force when it is confirmed. */
  readonly changed = new Signal();
  readonly ready: Promise<void>;
  readonly ruleCache = new RuleCache();
  /** What the person chose. */
  stored: Settings = defaultSettings();
  effective: Effective = {
    ...this.stored,
    ruleFiles: [],
    restrictions: { sites: [], forbidOverrides: false },
    knownProfiles: [],
  };
  policy: ManagedPolicy = NO_POLICY;
  /** Run before a change is written. One that throws refuses it. */
  readonly checks: ((next: Settings) => Promise<void>)[] = [];
  /** Throws if an engine refuses these files. Set by the part that builds engines. */
  tryRules: (files: RuleFile[]) => Promise<void> = async () => undefined;
  private byOrigin = new Map<string, Site>();
  private unreadable?: { record: unknown };
  private readonly inTurn = serially();

  constructor(private readonly problems: Problems) {
    this.ready = this.inTurn(() => this.load());
    onManagedPolicyChanged(() =>
      this.inTurn(async () => {
        await this.adopt(await readManagedPolicy());
        await this.changed.emit();
      }),
    );
  }

  site(origin: string | undefined): Site | undefined {
    return origin === undefined ? undefined : this.byOrigin.get(origin);
  }

  profileOf(site: Site | undefined): Profile | undefined {
    return this.effective.knownProfiles.find((profile) => profile.id === site?.profile);
  }

  /** Resolves once every change so far is in force. */
  settled(): Promise<void> {
    return this.inTurn(() => Promise.resolve());
  }

  /** Changes nothing if `change` throws, its result is invalid, or it cannot be written. */
  update(change: (settings: Settings) => Settings | Promise<Settings>): Promise<void> {
    return this.inTurn(async () => {
      const next = parseOrExplain(SettingsSchema, await change(structuredClone(this.stored)));
      next.grants = next.grants.filter((grant) => grant.expiresAt > Date.now());
      next.movedToStandard = next.movedToStandard.filter((origin) =>
        next.sites.some((site) => site.origin === origin && site.mode === 'standard'),
      );
      for (const check of this.checks) await check(next);
      try {
        if (this.unreadable)
          await writeState(DAMAGED_RECORD, this.unreadable.record ?? (await readState(RECORD)));
        await writeState(RECORD, next);
      } catch (error) {
        throw new Error(`The settings could not be saved: ${messageOf(error)}`);
      }
      this.unreadable = undefined;
      this.problems.clear(RECORD);
      this.stored = next;
      this.derive();
      const origins = next.sites.map((site) => site.origin);
      const spare = { version: 1, origins, shieldedPorts: next.shieldedPorts };
      await Promise.all([this.changed.emit(), browser.storage.local.set({ spare }).catch(console.error)]);
    });
  }

  private async load(): Promise<void> {
    const managed = readManagedPolicy(this.ruleCache.ready);
    let record: unknown;
    try {
      record = await readState(RECORD);
      if (record !== undefined) this.stored = readStoredSettings(record);
      else if ((await readSpare())?.origins.length) throw new Error('they are missing');
    } catch (error) {
      await this.recover(record, error);
    }
    await this.ruleCache.ready;
    await this.adopt(await managed);
  }

  private async adopt(policy: ManagedPolicy): Promise<void> {
    this.policy = await withUsableRules(policy, this.stored.rules, this.tryRules);
    this.derive();
  }

  /** The damaged record stays where it is, and is set aside before anything replaces it. */
  private async recover(record: unknown, cause: unknown): Promise<void> {
    const spare = await readSpare();
    const listed = (record as { sites?: unknown } | null | undefined)?.sites;
    const origins = new Set<unknown>(spare?.origins);
    if (Array.isArray(listed)) for (const site of listed) origins.add(site?.origin);
    this.stored = {
      ...defaultSettings(),
      sites: [...origins]
        .filter((origin) => v.is(OriginSchema, origin))
        .map((origin) => v.parse(SiteSchema, { origin, mode: 'strict' })),
      shieldedPorts: spare?.shieldedPorts ?? [],
    };
    this.unreadable = { record };
    this.problems.report(
      RECORD,
      'storage',
      `The settings could not be read (${messageOf(cause)}). The sites that Sluice could recover are in strict mode, without your grants, terms or rules. Import your settings or change one to start afresh.`,
    );
  }

  private derive(): void {
    const policy = withTermLimit(this.policy, this.stored);
    const { settings, ruleFiles, restrictions } = applyManaged(this.stored, policy);
    if (policy.problem) this.problems.report('policy', 'rules', policy.problem);
    else this.problems.clear('policy');
    const shippedProfiles = allProfiles([]);
    const knownProfiles = allProfiles(settings.profiles);
    const isBlocked = blockedHostTest(ruleFiles);
    const sites = settings.sites.map((site) => {
      const profile = knownProfiles.find((each) => each.id === site.profile);
      const shipped = shippedProfiles.find((each) => each.id === site.profile)?.dependencies ?? [];
      return {
        ...site,
        dependencies: narrowedTo(shipped, [...(profile?.dependencies ?? []), ...site.dependencies]).filter(
          (each) => !isBlocked(each),
        ),
        proxyPaths: [...(profile?.proxyPaths ?? []), ...site.proxyPaths],
      };
    });
    this.effective = { ...settings, sites, ruleFiles, restrictions, knownProfiles };
    this.byOrigin = new Map(sites.map((site) => [site.origin, site]));
  }
}

async function readSpare(): Promise<v.InferOutput<typeof SpareSchema> | undefined> {
  const { spare } = await browser.storage.local.get('spare').catch(() => ({ spare: undefined }));
  return v.is(SpareSchema, spare) ? spare : undefined;
}
