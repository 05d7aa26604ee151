import * as v from 'valibot';
import type { Evidence, FindingKind } from '../../engine/evidence';
import { lookUpTool, type ToolKind } from '../../engine/tools/catalogue';
import type { Basis } from '../verdict/decision';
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

export interface ToolStanding {
  kind: ToolKind;
  action: ToolAction;
}

export interface ToolPolicy extends ToolStanding {
  /** An earlier answer for this conversation covers the call. An operator's `ask` holds all the same. */
  inScope?: boolean;
}

/** The first rule that matches decides; then the tool's kind; then `unknown`. */
export function toolStanding(tool: string, rules: readonly ToolRule[], unknown: ToolAction): ToolStanding {
  const name = tool.toLowerCase();
  const { kind, actsOnPage } = lookUpTool(name);
  const changes = kind === 'change' || actsOnPage;
  const byKind = changes ? 'ask-if-exposed' : kind === 'unknown' ? unknown : 'allow';
  return { kind, action: rules.find((rule) => matches(rule.tool.toLowerCase(), name))?.action ?? byKind };
}

/**
 * A plan, a question or a sub-agent's task names URLs and quotes the conversation without sending either
 * anywhere. Whatever call acts on it is judged in its turn.
 */
export function isMereTalk(kind: ToolKind, { error, findings }: Evidence): boolean {
  return kind === 'plan' && !error && findings.every((finding) => USUAL_IN_PLANS.includes(finding.kind));
}

/** Why the policy makes a clean call ask, if it does. */
export function toolPolicyBaseline(
  { kind, action, inScope }: ToolPolicy,
  mode: Mode,
  namesUrl: boolean,
): Baseline | undefined {
  const ask = (basis: Basis): Baseline => ({ basis, allowed: false });
  if (action === 'ask') return ask('tool-policy');
  if (action === 'ask-if-exposed')
    return inScope ? { basis: 'scope', allowed: true } : ask(mode === 'strict' ? 'strict' : 'exposed');
  // The tool may well make sense of an address in which the rules saw none.
  return kind === 'fetch' && !namesUrl ? ask('composed') : undefined;
}

function matches(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === name;
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}
