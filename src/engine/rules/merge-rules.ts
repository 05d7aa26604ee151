import type { Tuning } from '../engine-api';
import type { FindingKind } from '../evidence';
import { LIMITS } from '../limits';
import { isToolDetector } from '../tools/signal';
import { normaliseHostEntry } from '../web/host-list';
import { DETECTOR_NAMES, VALIDATORS } from './built-ins';
import type { ParsedFile, Path } from './parse-rule-file';
import { DATA_PLACES } from './places';
import type { Rule, Thresholds } from './rule';
import { errorIn } from './rule-error';
import type { RuleEntry } from './rule-schema';
import { SHIPPED_FILES } from './shipped-rules';

export interface MergedRules {
  rules: Rule[];
  thresholds: Thresholds;
  tuning: Tuning;
  quietHosts: string[];
  searchHosts: string[];
  quietPages: string[];
}

interface Draft {
  entry: RuleEntry;
  source: Rule['source'];
  file: string;
}

type Fault = [path: Path, cause: string];

const MATCHERS = ['pattern', 'detector', 'hosts', 'commands'] as const;

/** A field that takes another's place removes it, as `score` does `action`. */
function overlay(earlier: RuleEntry | undefined, entry: RuleEntry): RuleEntry {
  if (!earlier) return entry;
  const kept = { ...earlier };
  if (entry.score !== undefined) delete kept.action;
  if (entry.action !== undefined) delete kept.score;
  if (MATCHERS.some((field) => entry[field] !== undefined)) {
    for (const field of MATCHERS) delete kept[field];
    // The old gates, check and examples were written for the old pattern and could silence the new one.
    for (const field of [
      'keywords',
      'digits',
      'symbols',
      'group',
      'entropy',
      'except',
      'validate',
      'examples',
    ] as const)
      delete kept[field];
  }
  return { ...kept, ...entry, options: { ...kept.options, ...entry.options } };
}

function hostFault(hosts: readonly string[] | undefined, path: Path): Fault | undefined {
  const long = hosts?.findIndex(({ length }) => length > LIMITS.hostLength) ?? -1;
  if (long >= 0)
    return [[...path, long], `a host is longer than the limit of ${LIMITS.hostLength} characters`];
  const index = hosts?.findIndex((host) => !normaliseHostEntry(host)) ?? -1;
  return index < 0 ? undefined : [[...path, index], `"${hosts?.[index]}" is not a host name`];
}

function faultIn(rule: RuleEntry): Fault | undefined {
  const matchers = MATCHERS.filter((field) => rule[field] !== undefined);
  if (matchers.length > 1) return [[matchers[1] as string], `give "${matchers.join('" or "')}", not both`];
  if (matchers.length === 0 && !rule.keywords?.length) {
    return [
      ['id'],
      `no earlier rule is named "${rule.id}", and it has no pattern, keywords, detector or hosts`,
    ];
  }
  if (rule.score !== undefined && rule.action) return [['action'], 'give "score" or "action", not both'];
  if (rule.score === undefined && !rule.action) return [[], `"${rule.id}" needs a "score" or an "action"`];
  if (rule.action === 'allow' && !rule.hosts) {
    return [['action'], 'only hosts can be allowed; to silence a rule, give its id and "enabled: false"'];
  }
  if (!rule.reason && !rule.hosts) return [[], `"${rule.id}" needs a "reason"`];
  if (rule.detector && !DETECTOR_NAMES.has(rule.detector)) {
    return [['detector'], `there is no detector named "${rule.detector}"`];
  }
  if (rule.validate && !VALIDATORS.has(rule.validate)) {
    return [['validate'], `there is no check named "${rule.validate}"`];
  }
  return undefined;
}

function defaultKind({ hosts, commands, detector, where }: RuleEntry): FindingKind {
  if (hosts) return 'host';
  const onTools =
    commands || isToolDetector(detector) || where?.every((at) => at === 'command' || at === 'tool');
  return onTools ? 'tool' : 'secret';
}

function finish({ entry, source, file }: Draft, { ask, block }: Thresholds): Rule {
  const score = entry.score ?? { block: 1, ask, allow: 0 }[entry.action ?? 'block'];
  return {
    id: entry.id,
    kind: entry.kind ?? defaultKind(entry),
    reason: entry.reason ?? 'a request to a listed host',
    score,
    action: entry.action ?? (score >= block ? 'block' : score >= ask ? 'ask' : 'note'),
    enabled: entry.enabled ?? true,
    source,
    file,
    where: entry.where ?? DATA_PLACES,
    channels: entry.channels,
    tools: entry.tools?.map((tool) => tool.toLowerCase()),
    keywords: entry.keywords ?? [],
    digits: entry.digits ?? 0,
    symbols: entry.symbols ?? '',
    pattern: entry.pattern,
    group: entry.group,
    entropy: entry.entropy,
    except: entry.except,
    validate: entry.validate,
    detector: entry.detector,
    options: entry.options ?? {},
    hosts: entry.hosts,
    commands: entry.commands,
    examples: { match: entry.examples?.match ?? [], clean: entry.examples?.clean ?? [] },
  };
}

interface Merge extends Omit<MergedRules, 'rules'> {
  drafts: Map<string, Draft>;
}

/** `isChecked` says that the file passed before, in this build and over the same files. */
function layOver(merge: Merge, file: ParsedFile, source: 'shipped' | 'user', isChecked: boolean): void {
  const { drafts, thresholds } = merge;
  const refuse = (fault: Fault | undefined, within: Path = []): void => {
    if (fault) throw errorIn(file, [...within, ...fault[0]], fault[1]);
  };
  const { hosts: { quiet = [], search = [], pages = [] } = {}, rules = [] } = file.data;
  Object.assign(thresholds, file.data.thresholds);
  Object.assign(merge.tuning, file.data.tuning);
  if (thresholds.ask > thresholds.block) refuse([['thresholds'], '"ask" must not be above "block"']);
  if (!isChecked) refuse(hostFault(quiet, ['hosts', 'quiet']) ?? hostFault(search, ['hosts', 'search']));
  merge.quietHosts = merge.quietHosts.concat(quiet);
  merge.searchHosts = merge.searchHosts.concat(search);
  merge.quietPages = merge.quietPages.concat(pages);

  const seen = new Set<string>();
  rules.forEach((entry, index) => {
    const key = entry.id.toLowerCase();
    const earlier = drafts.get(key);
    const merged = earlier ? { ...overlay(earlier.entry, entry), id: earlier.entry.id } : entry;
    const isOverride = source === 'user' && earlier && earlier.source !== 'user';
    drafts.set(key, { entry: merged, source: isOverride ? 'overridden' : source, file: file.name });
    if (isChecked) return;
    const at = ['rules', index];
    if (seen.has(key)) refuse([['id'], `"${entry.id}" stands twice in this file`], at);
    seen.add(key);
    refuse(faultIn(merged) ?? hostFault(entry.hosts, ['hosts']), at);
    if (drafts.size > LIMITS.rules) refuse([[], `more than the limit of ${LIMITS.rules} rules`], at);
  });
}

/** Lays the person's files over the shipped ones. Throws a `RuleError` at the first fault outside a pattern. */
export function mergeRules(own: readonly ParsedFile[], isChecked = false): MergedRules {
  // rules/settings.yaml gives every threshold and all the tuning.
  const merge: Merge = {
    drafts: new Map(),
    thresholds: {} as Thresholds,
    tuning: {} as Tuning,
    quietHosts: [],
    searchHosts: [],
    quietPages: [],
  };
  for (const file of SHIPPED_FILES) layOver(merge, file, 'shipped', true);
  for (const file of own) layOver(merge, file, 'user', isChecked);
  const { drafts, ...settings } = merge;
  return { rules: Array.from(drafts.values(), (draft) => finish(draft, merge.thresholds)), ...settings };
}
