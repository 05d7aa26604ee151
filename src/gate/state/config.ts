import { readFileSync } from 'node:fs';
import ipaddr from 'ipaddr.js';
import * as v from 'valibot';
import { parse } from 'yaml';
import { isLoopbackName, parseUrl } from '../../policy/address';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { TOOL_ACTIONS, ToolRuleSchema } from '../../policy/tools/tool-policy';
import { MODES } from '../../policy/verdict/mode';
import { isRecord } from '../json-values';
import { readIfPresent, type StateDir } from './state-dir';

export const DEFAULT_PORT = 7583;
/** The hooks wait a little longer than this. */
export const MAX_DEADLINE_SECONDS = 600;
/** Clients built on the official SDK give up on a request after 60 s. */
export const MCP_WAIT_SECONDS = 50;

export const AppNameSchema = v.pipe(
  v.string(),
  v.regex(/^[a-z][a-z0-9-]{0,31}$/, 'Expected up to 32 small letters, digits and hyphens'),
);

const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const seconds = v.pipe(v.number(), v.gtValue(0), v.maxValue(MAX_DEADLINE_SECONDS));

const AdjudicatorSchema = v.strictObject({
  /** The base of an OpenAI-compatible API, such as http://127.0.0.1:11434/v1. */
  url: v.pipe(
    v.string(),
    v.check((text) => {
      const url = parseUrl(text);
      return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search;
    }, 'Expected an http or https address with no key in it'),
  ),
  model: v.string(),
  /** The name of the environment variable that holds the key. */
  apiKeyEnv: v.optional(v.string()),
  timeoutSeconds: v.optional(seconds, 15),
  /** More fields for the request's body, such as `temperature`. */
  parameters: v.optional(
    v.pipe(
      v.custom<Record<string, unknown>>(isRecord, 'Expected names with values, such as "temperature: 0"'),
      v.check(
        (fields) => !['model', 'messages', 'stream'].some((name) => name in fields),
        'Expected none of model, messages and stream, which the gate decides',
      ),
    ),
  ),
});
export type AdjudicatorConfig = v.InferOutput<typeof AdjudicatorSchema>;

const ScrapeSchema = v.strictObject({
  /** The SearXNG server to which Khoj's searches are passed on. */
  searxng: v.optional(v.pipe(v.string(), v.url(), v.regex(/^https?:/, 'Expected an http or https address'))),
  /** Ranges that may be fetched although they are not public. */
  allowAddresses: v.optional(
    v.array(
      v.pipe(
        v.string(),
        v.check((text) => ipaddr.isValidCIDR(text), 'Expected a range such as 10.1.2.0/24'),
      ),
    ),
    [],
  ),
  maxBytes: v.optional(count, 5_000_000),
  timeoutSeconds: v.optional(v.pipe(seconds, v.maxValue(30)), 15),
});
export type ScrapeConfig = v.InferOutput<typeof ScrapeSchema>;

const ConfigSchema = v.strictObject({
  version: v.optional(v.literal(1), 1),
  mode: v.optional(v.picklist(MODES), 'standard'),
  trustSources: v.optional(v.boolean(), false),
  /** Deny everything while no browser is connected, not only what would ask. */
  requireBrowser: v.optional(v.boolean(), false),
  deadlineSeconds: v.optional(seconds, 120),
  tools: v.optional(v.array(ToolRuleSchema), []),
  unknownTools: v.optional(v.picklist(TOOL_ACTIONS), 'ask-if-exposed'),
  apps: v.optional(
    v.record(
      AppNameSchema,
      v.strictObject({
        mode: v.optional(v.picklist(MODES)),
        trustSources: v.optional(v.boolean()),
        tools: v.optional(v.array(ToolRuleSchema)),
        unknownTools: v.optional(v.picklist(TOOL_ACTIONS)),
        /** For a command-line agent: whether it prompts before it acts, where its input does not show that. */
        asksItself: v.optional(v.boolean()),
        /** For a command-line agent: the URLs in its prompt count as typed by the person. */
        typedUrls: v.optional(v.boolean()),
      }),
    ),
    {},
  ),
  limits: v.optional(
    v.strictObject({
      callsPerRun: v.optional(count, 1_000),
      /** For one conversation with its sub-agents. */
      callsPerMinute: v.optional(count, 300),
      /** For the whole gate. */
      requestsPerMinute: v.optional(count, 120_000),
      pending: v.optional(count, 100),
      /** As much as the rules read. */
      bodyBytes: v.optional(v.pipe(count, v.maxValue(16 << 20)), 2 << 20),
    }),
    {},
  ),
  adjudicator: v.optional(AdjudicatorSchema),
  scrape: v.optional(ScrapeSchema, {}),
});
export type GateConfig = v.InferOutput<typeof ConfigSchema>;
export type AppPolicy = Pick<GateConfig, 'mode' | 'trustSources' | 'tools' | 'unknownTools'>;

export function parseConfig(input: unknown): GateConfig {
  const config = parseOrExplain(ConfigSchema, input ?? {});
  const { adjudicator } = config;
  if (adjudicator?.apiKeyEnv) {
    const url = new URL(adjudicator.url);
    if (url.protocol === 'http:' && !isLoopbackName(url.hostname)) {
      throw new Error('adjudicator.url: a key is sent over https or to this machine only');
    }
  }
  return config;
}

/** Reads `file`, or else the state directory's gate.yaml, which may be absent. */
export function loadConfig(state: StateDir, file?: string): GateConfig {
  return file === undefined ? readConfig(state.path('gate.yaml'), true) : readConfig(file);
}

export function readConfig(path: string, mayBeAbsent = false): GateConfig {
  try {
    return parseConfig(parse(mayBeAbsent ? (readIfPresent(path) ?? '') : readFileSync(path, 'utf8')));
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

export function ownSettings(config: GateConfig, app: string): GateConfig['apps'][string] | undefined {
  return Object.hasOwn(config.apps, app) ? config.apps[app] : undefined;
}

/** An app's own tool rules come before the general ones. */
export function policyFor(config: GateConfig, app: string): AppPolicy {
  const own = ownSettings(config, app);
  if (!own) return config;
  return {
    mode: own.mode ?? config.mode,
    trustSources: own.trustSources ?? config.trustSources,
    tools: [...(own.tools ?? []), ...config.tools],
    unknownTools: own.unknownTools ?? config.unknownTools,
  };
}
