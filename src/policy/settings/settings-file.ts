import { visit } from 'jsonc-parser';
import * as v from 'valibot';
import { LIMITS } from '../../engine/limits';
import { decodeRuleText } from '../../engine/rules/rule-text';
import { parseSiteAddress } from '../address';
import { type Retention, RetentionSchema } from '../audit/retention';
import { termMasker } from '../audit/term-search';
import { messageOf, parseOrExplain } from '../explain-issues';
import { MODES } from '../verdict/mode';
import { GRANT_MS, type Grant, GrantSchema } from './grant';
import { tightenHostedChats } from './migrate-settings';
import { parseProfile } from './profile';
import { PortSchema, type Settings } from './settings';
import { DependencySchema, OriginSchema, SiteSchema } from './site';

const SETTINGS_FILE_FORMAT = 'sluice-settings';
const SETTINGS_FILE_VERSION = 2;
export const MAX_SETTINGS_FILE_SIZE = 8_000_000;

export const TermSchema = v.pipe(
  v.string(),
  v.trim(),
  // The length comes first, since counting the letters of a long text is slow.
  v.maxLength(LIMITS.termLength, `A term may have at most ${LIMITS.termLength} characters.`),
  v.minGraphemes(2, 'A term needs at least two letters.'),
);

const Address = v.pipe(
  v.string(),
  v.maxLength(LIMITS.hostLength, `An address may have at most ${LIMITS.hostLength} characters`),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      // An export holds origins. Anything else was typed.
      return v.is(OriginSchema, dataset.value) ? dataset.value : parseSiteAddress(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  }),
);

const FileSite = v.strictObject({
  ...SiteSchema.entries,
  origin: Address,
  mode: v.optional(v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(MODES)), 'standard'),
  dependencies: v.optional(v.array(v.strictObject(DependencySchema.entries)), []),
});

const FileGrant = v.strictObject({
  ...v.pick(GrantSchema, ['site', 'origin', 'channel', 'ownWords']).entries,
  expires: v.pipe(
    v.string(),
    v.check(
      (text) => /^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text)),
      'Expected a time such as 2030-01-31T12:00:00Z',
    ),
  ),
});

/** The index of the first item that stands earlier too, or -1. */
function firstRepeat(items: readonly string[]): number {
  const seen = new Set<string>();
  return items.findIndex((item) => seen.size === seen.add(item).size);
}

/** A part that the file leaves out stays as it is. */
const SettingsFileSchema = v.strictObject({
  format: v.literal(SETTINGS_FILE_FORMAT),
  version: v.picklist([1, SETTINGS_FILE_VERSION]),
  sites: v.optional(v.array(FileSite)),
  grants: v.optional(v.array(FileGrant)),
  rules: v.optional(v.string()),
  profiles: v.optional(v.array(v.string())),
  shieldedPorts: v.optional(v.array(PortSchema)),
  keepPrediction: v.optional(v.boolean()),
  retention: v.optional(RetentionSchema),
  terms: v.optional(
    v.pipe(
      v.array(v.string()),
      v.maxLength(LIMITS.terms, `Expected at most ${LIMITS.terms} terms`),
      v.array(TermSchema),
    ),
  ),
});
export type SettingsFile = v.InferOutput<typeof SettingsFileSchema>;

/** Grants for a single path are left out: they rest on a key that never leaves this browser. */
export function writeSettingsFile(
  settings: Settings,
  { retention, terms, now }: { retention?: Retention; terms: boolean; now: number },
): string {
  const file: SettingsFile = {
    format: SETTINGS_FILE_FORMAT,
    version: SETTINGS_FILE_VERSION,
    sites: settings.sites,
    grants: settings.grants
      .filter((grant) => grant.pathHash === undefined && grant.expiresAt > now)
      .map(({ site, origin, channel, ownWords, expiresAt }) => ({
        site,
        origin,
        channel,
        ownWords,
        expires: new Date(expiresAt).toISOString(),
      })),
    rules: settings.rules,
    profiles: settings.profiles,
    shieldedPorts: settings.shieldedPorts,
    keepPrediction: settings.keepPrediction,
    retention,
    terms: terms ? settings.terms : undefined,
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}

export interface Omissions {
  terms: number;
  pathGrants: number;
  /** The terms were left out, yet one of them stands in a rule, an address or a profile. */
  mentionsTerm: boolean;
}

/** What an exported file lacks of the person's settings. `allTerms` includes those of a managed policy. */
export function omissionsOf(
  text: string,
  stored: Settings,
  allTerms: readonly string[],
  now: number,
): Omissions {
  const { terms, ...rest }: SettingsFile = JSON.parse(text);
  const mask = termMasker(allTerms);
  // Searching the JSON would miss a term after a line break, where `\n` puts a letter before it.
  const mentions = (value: unknown): boolean =>
    typeof value === 'string' ? mask(value) !== value : Object.values(value ?? {}).some(mentions);
  return {
    terms: terms ? 0 : stored.terms.length,
    pathGrants: stored.grants.filter((grant) => grant.pathHash !== undefined && grant.expiresAt > now).length,
    mentionsTerm: !terms && mentions(rest),
  };
}

/** Throws an error that names the cause. Whether the rules compile is for an engine to say. */
export function readSettingsFile(content: string | Uint8Array): SettingsFile {
  if (content.length > MAX_SETTINGS_FILE_SIZE)
    throw new Error('The file is too large to be a settings file.');
  const data = parseJson(decodeRuleText(content));
  if (!v.is(v.object({ format: v.literal(SETTINGS_FILE_FORMAT), version: v.optional(v.unknown()) }), data)) {
    throw new Error(`This is not a Sluice settings file: it lacks "format": "${SETTINGS_FILE_FORMAT}".`);
  }
  if (typeof data.version === 'number' && data.version > SETTINGS_FILE_VERSION) {
    throw new Error(
      `The file has version ${data.version}, and this Sluice reads version ${SETTINGS_FILE_VERSION}. Update Sluice first.`,
    );
  }
  const file = parseOrExplain(SettingsFileSchema, data);
  const repeated = firstRepeat(file.sites?.map(({ origin }) => origin) ?? []);
  if (repeated >= 0) throw new Error(`sites.${repeated}: This site is listed twice`);
  const ids = file.profiles?.map((yaml, index) => parseProfile(yaml, `profile ${index + 1}`).id) ?? [];
  const twice = ids[firstRepeat(ids)];
  if (twice) throw new Error(`Two profiles have the id "${twice}".`);
  return file;
}

function parseJson(text: string): unknown {
  if (!text.trim()) throw new Error('The file is empty.');
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new Error(`The file is not valid JSON: ${messageOf(error)}`);
  }
  checkStructure(text);
  return data;
}

/** JSON.parse would silently keep the last of two lists of sites, and takes any depth. */
function checkStructure(json: string): void {
  const open: Set<string>[] = [];
  const enter = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > LIMITS.fileDepth)
      throw new Error(
        `Line ${line + 1}: the data is nested deeper than the limit of ${LIMITS.fileDepth} levels.`,
      );
  };
  const leave = (): void => void open.pop();
  visit(json, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(name, _offset, _length, line) {
      const fields = open.at(-1);
      if (fields?.has(name)) throw new Error(`Line ${line + 1}: this field appears twice.`);
      fields?.add(name);
    },
  });
}

/** The settings after an import. No file can make a grant last longer than a new one would. */
export function importedSettings(current: Settings, file: SettingsFile, now: number): Settings {
  const sites = file.sites ?? current.sites;
  const grants = file.grants?.map(({ expires, ...grant }, index) => ({
    ...grant,
    expiresAt: Math.min(Date.parse(expires), now + GRANT_MS),
    id: `imported-${now}-${index}`,
  }));
  const keyOf = ({ site, origin, channel, ownWords, expiresAt }: Grant): string =>
    JSON.stringify([site, origin, channel, ownWords, expiresAt]);
  const present = new Map(
    current.grants
      .filter((own) => !own.pathHash)
      .reverse()
      .map((own) => [keyOf(own), own]),
  );
  const dropped = new Set(current.sites.map(({ origin }) => origin));
  for (const { origin } of sites) dropped.delete(origin);
  const allGrants = grants
    ? [
        ...current.grants.filter((grant) => grant.pathHash !== undefined),
        // A grant that is already there keeps its id, by which its answer can be undone.
        ...grants.map((grant) => present.get(keyOf(grant)) ?? grant),
      ]
    : current.grants;
  const imported = {
    ...current,
    sites,
    grants: allGrants.filter((grant) => grant.expiresAt > now && !dropped.has(grant.site)),
    rules: file.rules ?? current.rules,
    profiles: file.profiles ?? current.profiles,
    shieldedPorts: [...new Set(file.shieldedPorts ?? current.shieldedPorts)],
    keepPrediction: file.keepPrediction ?? current.keepPrediction,
    terms: [...new Set(file.terms ?? current.terms)],
  };
  return file.version === 1 ? tightenHostedChats(imported, current.sites) : imported;
}
