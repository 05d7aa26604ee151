import * as v from 'valibot';
import { CHANNELS } from '../engine/request';
import type { Digest } from '../policy/audit/activity-digest';
import { type ActivityRecord, LOGGED_ANSWERS } from '../policy/audit/activity-entry';
import { ActivityFilterSchema, type ActivitySummary, type Run } from '../policy/audit/activity-query';
import { type Retention, RetentionSchema } from '../policy/audit/retention';
import type { ManagedPolicy } from '../policy/settings/managed';
import type { HostEffect, TermEffect } from '../policy/settings/setting-effects';
import { PortSchema, type Settings } from '../policy/settings/settings';
import { DependencySchema, OriginSchema } from '../policy/settings/site';
import { returns, route } from './route';

const nothing = v.object({});

export interface OptionsState {
  /** What the person has set. */
  stored: Settings;
  /** What is in force, once the policy has been laid over it. */
  effective: Settings;
  policy: ManagedPolicy;
  /** The browser refused the rules for these settings, so a listed site may not be guarded. */
  floorFailed: boolean;
  /** The person's rule file before its last change. */
  previousRules?: string;
}

export const getOptions = route('ui', 'get-options', nothing, returns<OptionsState>());

export const revokeGrant = route('ui', 'revoke-grant', v.object({ id: v.string() }));

/** One at a time, so that a list which has gone stale in another tab cannot bring one back. */
export const setDependency = route(
  'ui',
  'set-dependency',
  v.object({ origin: OriginSchema, dependency: DependencySchema, on: v.boolean() }),
);

/** Drops the site's profile, and lets Sluice choose one when it next sees the site's page. */
export const recogniseProfile = route('ui', 'recognise-profile', v.object({ origin: OriginSchema }));

export const shieldPort = route('ui', 'shield-port', v.object({ port: PortSchema, on: v.boolean() }));

export const protectTerm = route('ui', 'protect-term', v.object({ term: v.string(), on: v.boolean() }));

/** Refused unless `base` is still the saved text, so that two tabs cannot overwrite each other. */
export const saveRules = route('ui', 'save-rules', v.object({ rules: v.string(), base: v.string() }));

/** Blocks the registrable domain of a host or URL on every protected site. Replies with what now becomes of it. */
export const blockDomain = route('ui', 'block-domain', v.object({ host: v.string() }), returns<HostEffect>());

/** A rule file as it was before a save took rules out of it. */
export interface RuleBackup {
  savedAt: number;
  /** The ids of the rules that the save took out. */
  removed: string[];
}

/** Newest first. */
export const listRuleBackups = route('ui', 'list-rule-backups', nothing, returns<RuleBackup[]>());

export const getRuleBackup = route(
  'ui',
  'get-rule-backup',
  v.object({ savedAt: v.number() }),
  returns<string>(),
);

export const getHostEffect = route(
  'ui',
  'get-host-effect',
  v.object({ host: v.string() }),
  returns<HostEffect>(),
);

export const getTermEffect = route(
  'ui',
  'get-term-effect',
  v.object({ term: v.string() }),
  returns<TermEffect>(),
);

/** Undoes a logged answer. Replies with what now becomes of requests to its hosts, as far as those are known. */
export const undoLoggedAnswer = route(
  'ui',
  'undo-logged-answer',
  v.object({
    undoId: v.string(),
    site: v.string(),
    destination: v.string(),
    channel: v.picklist(CHANNELS),
    answer: v.optional(v.picklist(LOGGED_ANSWERS)),
  }),
  returns<HostEffect[]>(),
);

/** The ids of the answers that can still be undone. */
export const listAnswersInForce = route('ui', 'list-answers-in-force', nothing, returns<string[]>());

/** Without `base` it adds a profile, and without `yaml` it removes one. `base` must still be saved. */
export const saveProfile = route(
  'ui',
  'save-profile',
  v.object({ yaml: v.optional(v.string()), base: v.optional(v.string()) }),
);

export const exportSettings = route(
  'ui',
  'export-settings',
  v.object({ terms: v.boolean() }),
  returns<string>(),
);

export interface ImportPreview {
  changes: { site?: string; summary: string; loosens: boolean }[];
  /** The file's rules, if they differ from the saved ones. */
  rules?: string;
  /** Names the settings that the preview was made against. */
  base: string;
}

export const previewImport = route(
  'ui',
  'preview-import',
  v.object({ file: v.string() }),
  returns<ImportPreview>(),
);

/** Refused if the settings have changed since the preview. */
export const importSettings = route(
  'ui',
  'import-settings',
  v.object({ file: v.string(), base: v.string() }),
);

export interface LogInfo {
  records: number;
  retention: Retention;
  fingerprint: string;
  hits: [rule: string, count: number][];
}

export const getLogInfo = route('ui', 'get-log-info', nothing, returns<LogInfo>());

export const setRetention = route('ui', 'set-retention', RetentionSchema);

export const clearActivity = route('ui', 'clear-activity', nothing);

export const findActivity = route('ui', 'find-activity', ActivityFilterSchema, returns<Run[]>());

/** `sites` names every site in the log, whatever the filter. */
export const summariseActivity = route(
  'ui',
  'summarise-activity',
  ActivityFilterSchema,
  returns<ActivitySummary & { sites: string[] }>(),
);

export const getDigest = route('ui', 'get-digest', v.object({ hours: v.number() }), returns<Digest>());

export const MAX_RECORDS_AT_ONCE = 2_000;

/** Records that have been pruned are left out. */
export const getRecords = route(
  'ui',
  'get-records',
  v.object({ seqs: v.pipe(v.array(v.number()), v.maxLength(MAX_RECORDS_AT_ONCE)) }),
  returns<ActivityRecord[]>(),
);

/** Whole lines of an export. A full log is larger than one message may be. */
export interface ExportPart {
  text: string;
  rest?: { from: number; to: number };
}

/** `seal` is the line that ends the file. */
export const beginLogExport = route(
  'ui',
  'begin-log-export',
  nothing,
  returns<ExportPart & { seal: string }>(),
);

export const continueLogExport = route(
  'ui',
  'continue-log-export',
  v.object({ from: v.number(), to: v.number() }),
  returns<ExportPart>(),
);
