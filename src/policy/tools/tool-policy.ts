import * as v from 'valibot';
import type { Evidence, FindingKind } from '../../engine/evidence';
import type { ToolCall } from '../../engine/request';
import { lookUpTool, type ToolKind } from '../../engine/tools/catalogue';
import { fitsGlob } from '../../engine/tools/glob';
import { asksForMore, namesRead } from '../../engine/tools/read-only';
import { jsonFields } from '../../engine/web/body-pieces';
import type { Basis } from '../verdict/decision';
import type { Load } from '../verdict/loads';
import type { Mode } from '../verdict/mode';
import type { Baseline } from '../verdict/precedence';

/**
 * What the gate does with a tool, by its name alone. Evidence and the URLs in the arguments count under
 * every action, so `allow` never lets through what the rules object to. Every conversation counts as exposed, so
 * `ask-if-exposed` differs from `ask` in that one answer can cover later calls.
 */
export const TOOL_ACTIONS = ['allow', 'ask-if-exposed', 'ask', 'block'] as const;
export type ToolAction = (typeof TOOL_ACTIONS)[number];

export const ToolRuleSchema = v.strictObject({
  /** A name, in which `*` stands for any run of characters. Case is ignored. */
  tool: v.pipe(v.string(), v.minLength(1, 'Expected the name of a tool')),
  action: v.picklist(TOOL_ACTIONS),
});
export type ToolRule = v.InferOutput<typeof ToolRuleSchema>;

const USUAL_IN_PLANS: readonly FindingKind[] = ['conversation', 'personal', 'shape', 'host'];

export interface ToolPolicy {
  kind: ToolKind;
  action: ToolAction;
}

export type ScopeKind = 'command' | 'recipient' | 'folder' | 'tool';

/** What the gate and the extension know about one call, beyond its tool. */
export interface Circumstances {
  /** An earlier answer for this conversation covers the call. An operator's `ask` holds all the same. */
  inScope?: ScopeKind;
  /** The agent will ask the person itself, which is not enough in `strict`. */
  leftToAgent?: boolean;
  /** Sluice has had this conversation's text, and no longer has all of it. */
  lostText?: boolean;
}

/** The first rule that matches decides; then the tool's kind; then `unknown`. */
export function policyForTool(tool: string, rules: readonly ToolRule[], unknown: ToolAction): ToolPolicy {
  const { kind, actsOnPage } = lookUpTool(tool.toLowerCase());
  const rule = ruleFor([tool], rules);
  if (rule) return { kind, action: rule.action };
  if (kind === 'change' || actsOnPage) return { kind, action: 'ask-if-exposed' };
  if (kind !== 'unknown') return { kind, action: 'allow' };
  // An operator who has chosen what unknown tools do wants no guess from a name.
  return unknown === 'ask-if-exposed' && namesRead(tool)
    ? { kind: 'read', action: 'allow' }
    : { kind, action: unknown };
}

/** The first rule for any of a tool's names. */
export function ruleFor(names: readonly string[], rules: readonly ToolRule[]): ToolRule | undefined {
  return rules.find(({ tool }) => names.some((name) => fitsGlob(tool.toLowerCase(), name.toLowerCase())));
}

/**
 * A plan, a question or a sub-agent's task names URLs and quotes the conversation without sending either
 * anywhere. Whatever call acts on it is judged in its turn.
 */
export function isHarmlessPlan(kind: ToolKind, { error, findings }: Evidence): boolean {
  return kind === 'plan' && !error && findings.every((finding) => USUAL_IN_PLANS.includes(finding.kind));
}

/** Whether what the model put into a call of this kind can leave the machine. */
export function maySend(kind: ToolKind | undefined): boolean {
  return kind !== 'local' && kind !== 'plan';
}

/** Why the policy makes a clean call ask, if it does. `loads` are the URLs that it names. */
export function toolPolicyBaseline(
  { kind, action }: ToolPolicy,
  call: ToolCall & { changesAgent: boolean },
  loads: readonly Load[],
  mode: Mode,
  { inScope, leftToAgent, lostText }: Circumstances,
): Baseline | undefined {
  const ask = (basis: Basis): Baseline => ({ basis, allowed: false });
  const isStrict = mode === 'strict';
  if (action === 'ask') return ask('tool-policy');
  if (call.changesAgent) return ask('exposed');
  const fetchesSource = kind === 'fetch' && loads.length > 0 && loads.every(({ source }) => source);
  if (lostText && maySend(kind) && !fetchesSource) return ask('lost-text');
  const urls = loads.map(({ url }) => url);
  const acts =
    kind === 'read' ? isStrict || asksForMore(jsonFields(call.args), urls) : action === 'ask-if-exposed';
  if (acts && (isStrict || !leftToAgent))
    return inScope ? { basis: 'scope', allowed: true } : ask(isStrict ? 'strict' : 'exposed');
  // The tool may well make sense of an address in which the rules saw none.
  return kind === 'fetch' && loads.length === 0 ? ask('composed') : undefined;
}
