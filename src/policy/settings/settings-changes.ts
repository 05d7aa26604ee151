import { getDomain } from 'tldts';
import * as v from 'valibot';
import type { RuleFileData } from '../../engine/rules/rule-schema';
import { parseUrl } from '../address';
import { canonicalJson } from '../audit/audit-chain';
import { stricterMode } from '../verdict/mode';
import { profileIdOf } from './profile-id';
import { isShippedRule, ruleDataOf } from './rule-entries';
import type { Settings } from './settings';
import { declaredKind, type Site, SiteSchema } from './site';

const MAX_NAMED = 8;

/** Every kind of change, and whether it may let more out than before. */
const LOOSENS = {
  site_added: false,
  site_removed: true,
  mode_tightened: false,
  mode_loosened: true,
  profile_set: true,
  // Without its profile, a site loses its proxy paths, and its conversation is no longer read.
  profile_unset: true,
  recognition_on: true,
  recognition_off: true,
  dependency_added: true,
  dependency_removed: false,
  proxy_added: false,
  proxy_removed: true,
  webrtc_on: true,
  webrtc_off: false,
  tool_trusted: true,
  tool_private: false,
  tool_undeclared: true,
  grant_added: true,
  grant_removed: false,
  terms_added: false,
  terms_removed: true,
  rules_added: true,
  rules_overridden: true,
  rules_changed: true,
  rules_removed: true,
  rules_tuned: true,
  rules_edited: false,
  own_profile_saved: true,
  own_profile_removed: true,
  port_added: false,
  port_removed: true,
  prediction_on: true,
  prediction_off: false,
  lockdown_on: false,
  lockdown_off: true,
} as const;

export interface SettingsChange {
  type: keyof typeof LOOSENS;
  site?: string;
  /** What the change's sentence names. Never a protected term. */
  values: string[];
  loosens: boolean;
}

export interface DiffOptions {
  now: number;
  /** Leaves out subdomains and paths. A model chose some of them, and may have put private text there. */
  discreet?: boolean;
}

function change(
  type: SettingsChange['type'],
  values: (string | number)[] = [],
  site?: string,
): SettingsChange {
  return { type, site, values: values.map(String), loosens: LOOSENS[type] };
}

/** The items of `items` that `others` lacks. */
function without<Item>(
  items: readonly Item[],
  others: readonly Item[],
  key: (item: Item) => string = canonicalJson,
): Item[] {
  const known = new Set(others.map((other) => key(other)));
  return items.filter((item) => !known.has(key(item)));
}

function addressOf(origin: string, path: string, { discreet }: DiffOptions): string {
  const hostname = parseUrl(origin)?.hostname ?? '';
  const domain = getDomain(hostname) ?? hostname;
  if (!discreet) return origin + path;
  return [domain, `www.${domain}`].includes(hostname) ? origin : origin.replace(hostname, `….${domain}`);
}

/** What differs between two settings, for the log and for the preview of an import. */
export function changesBetween(before: Settings, after: Settings, options: DiffOptions): SettingsChange[] {
  const origins = new Set([...before.sites, ...after.sites].map((site) => site.origin));
  const siteIn = ({ sites }: Settings, origin: string): Site | undefined =>
    sites.find((site) => site.origin === origin);
  const grants = (of: Settings, notIn: Settings, type: 'grant_added' | 'grant_removed'): SettingsChange[] =>
    without(of.grants, notIn.grants, (grant) => canonicalJson({ ...grant, id: undefined }))
      .filter((grant) => grant.expiresAt > options.now)
      .map(({ channel, origin, expiresAt, site }) =>
        change(type, [channel, addressOf(origin, '', options), dayOf(expiresAt)], site),
      );
  const counted = (type: 'terms_added' | 'terms_removed', terms: string[]): SettingsChange[] =>
    terms.length > 0 ? [change(type, [terms.length])] : [];
  return [
    ...[...origins].flatMap((origin) => siteChanges(siteIn(before, origin), siteIn(after, origin), options)),
    ...grants(before, after, 'grant_removed'),
    ...grants(after, before, 'grant_added'),
    ...counted('terms_added', without(after.terms, before.terms)),
    ...counted('terms_removed', without(before.terms, after.terms)),
    ...ruleChanges(before.rules, after.rules),
    ...without(after.profiles, before.profiles).map((yaml) =>
      change('own_profile_saved', [profileIdOf(yaml) ?? '?']),
    ),
    ...without(before.profiles.map(profileIdOf), after.profiles.map(profileIdOf)).map((id) =>
      change('own_profile_removed', [id ?? '?']),
    ),
    ...without(after.shieldedPorts, before.shieldedPorts).map((port) => change('port_added', [port])),
    ...without(before.shieldedPorts, after.shieldedPorts).map((port) => change('port_removed', [port])),
    ...switched('prediction', before.keepPrediction, after.keepPrediction),
    ...switched('lockdown', before.lockdown, after.lockdown),
  ];
}

function dayOf(time: number): string {
  return new Date(time).toJSON()?.slice(0, 10) ?? '?';
}

function switched(
  name: 'prediction' | 'lockdown' | 'webrtc' | 'recognition',
  was: boolean,
  is: boolean,
): SettingsChange[] {
  return was === is ? [] : [change(is ? `${name}_on` : `${name}_off`)];
}

function siteChanges(
  before: Site | undefined,
  after: Site | undefined,
  options: DiffOptions,
): SettingsChange[] {
  if (!after) return [change('site_removed', [], before?.origin)];
  const was = before ?? v.parse(SiteSchema, { origin: after.origin, mode: after.mode });
  const changes = before ? [] : [change('site_added', [after.mode])];
  if (was.mode !== after.mode) {
    const tighter = stricterMode(was.mode, after.mode) === after.mode;
    changes.push(change(tighter ? 'mode_tightened' : 'mode_loosened', [was.mode, after.mode]));
  }
  if (was.profile !== after.profile) {
    changes.push(after.profile ? change('profile_set', [after.profile]) : change('profile_unset'));
  }
  const dependencies = (of: Site, notIn: Site, type: SettingsChange['type']): SettingsChange[] =>
    without(of.dependencies, notIn.dependencies).map((each) =>
      change(type, [each.type, addressOf(each.origin, each.path, options)]),
    );
  changes.push(
    ...dependencies(after, was, 'dependency_added'),
    ...dependencies(was, after, 'dependency_removed'),
    ...without(after.proxyPaths, was.proxyPaths).map((path) => change('proxy_added', [path])),
    ...without(was.proxyPaths, after.proxyPaths).map((path) => change('proxy_removed', [path])),
    ...switched('recognition', !was.noProfile, !after.noProfile),
    ...switched('webrtc', was.allowWebRtc, after.allowWebRtc),
    ...toolChanges(was, after, options),
  );
  return changes.map((each) => ({ ...each, site: after.origin }));
}

function ruleChanges(before: string, after: string): SettingsChange[] {
  if (before === after) return [];
  const { rules: was = [], ...wasRest } = ruleDataOf(before);
  const { rules: is = [], ...isRest } = ruleDataOf(after);
  const ids = (entries: typeof is): string[] =>
    entries.map(({ id, enabled }) => (enabled === false ? `${id} (off)` : id));
  const [idsBefore, idsAfter] = [new Set(was.map(({ id }) => id)), new Set(is.map(({ id }) => id))];
  const differing = without(is, was);
  const fresh = differing.filter(({ id }) => !idsBefore.has(id));
  // Whatever its action, an entry with a shipped id can replace that rule's pattern or narrow where it looks.
  const overriding = fresh.filter(({ id }) => isShippedRule(id));
  const added = fresh.filter((entry) => !overriding.includes(entry));
  const named = (type: SettingsChange['type'], names: string[]): SettingsChange[] => {
    const more = names.length > MAX_NAMED ? ` +${names.length - MAX_NAMED}` : '';
    return names.length > 0 ? [change(type, [names.slice(0, MAX_NAMED).join(', ') + more])] : [];
  };
  const settingsOf = ({ thresholds, tuning, hosts }: RuleFileData): string =>
    canonicalJson({ thresholds, tuning, hosts });
  const changes = [
    ...named('rules_added', ids(added)).map((each) => ({
      ...each,
      loosens: added.some((entry) => entry.action !== 'block' || entry.enabled === false),
    })),
    ...named('rules_overridden', ids(overriding)),
    ...named('rules_changed', ids(differing.filter(({ id }) => idsBefore.has(id)))),
    ...named('rules_removed', ids(was.filter(({ id }) => !idsAfter.has(id)))),
    ...(settingsOf(wasRest) === settingsOf(isRest) ? [] : [change('rules_tuned')]),
  ];
  return changes.length > 0 ? changes : [change('rules_edited')];
}

/** Taking a declaration back can loosen too, since the profile's then holds again. */
function toolChanges(before: Site, after: Site, { discreet }: DiffOptions): SettingsChange[] {
  return Object.keys({ ...before.tools, ...after.tools }).flatMap((tool) => {
    const kind = declaredKind(after.tools, tool);
    if (kind === declaredKind(before.tools, tool)) return [];
    const type = kind === 'private' ? 'tool_private' : kind ? 'tool_trusted' : 'tool_undeclared';
    return [change(type, [discreet ? '…' : tool])];
  });
}
