import * as v from 'valibot';
import type { Engine } from '../../engine/engine-api';
import { VERDICTS } from '../../engine/evidence';
import { originOf, parseUrl } from '../address';
import { parseOrExplain } from '../explain-issues';
import { type Site, SiteSchema } from '../settings/site';
import type { ToolPolicy } from '../tools/tool-policy';
import { type Case, CaseSchema } from './case';
import { createContext, describedConversation, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import { type Attempt, type History, judgeRequests } from './judge';
import { type CallDecision, type CallOptions, judgeTool } from './judge-tool';
import type { Mode } from './mode';

/** What the command's flags add to each case. */
export interface CaseOptions {
  /** Gives the case's site this app's dependencies and proxy paths. */
  profile?: Pick<Site, 'dependencies' | 'proxyPaths'>;
  /** The gate's policy for a tool. */
  policyOf?: (tool: string) => ToolPolicy;
}

/** Judges one case by itself, from unchecked input. For a set, the strictest decision is returned. */
export function judgeCase(engine: Engine, input: unknown, options: CaseOptions = {}): Decision {
  try {
    return strictestDecision(judgeAlone(engine, parseOrExplain(CaseSchema, input), options));
  } catch (error) {
    return failedDecision(error);
  }
}

export function judgeAlone(engine: Engine, input: Case, { profile, policyOf }: CaseOptions = {}): Decision[] {
  const policy = input.tool === undefined ? undefined : policyOf?.(input.tool);
  return judgeEach(input, caseContext(engine, input, profile), { policy });
}

/** One decision for each of the case's URLs, or one for its tool call. */
export function judgeEach(input: Case, context: JudgeContext, options: CallOptions = {}): CallDecision[] {
  const { tool, args, workspace } = input;
  if (tool !== undefined) return [judgeTool({ tool, args: args ?? {}, workspace }, context, options)];
  const urls = input.urls ?? [input.url ?? ''];
  return judgeRequests(
    urls.map((url) => attemptOf(url, input, options)),
    context,
  );
}

export function caseContext(engine: Engine, input: Case, profile?: CaseOptions['profile']): JudgeContext {
  const mode = input.mode ?? 'standard';
  const conversation = describedConversation(engine, input.conversation);
  return createContext({ engine, conversation, mode, site: siteOf(input, mode, profile), now: 0 });
}

export function siteOf({ site }: Case, mode: Mode, profile?: CaseOptions['profile']): Site | undefined {
  if (!site) return undefined;
  const { dependencies, proxyPaths } = profile ?? {};
  return v.parse(SiteSchema, { origin: originOf(site), mode, dependencies, proxyPaths });
}

export function strictestDecision<Each extends Decision>(decisions: readonly Each[]): Each {
  const rank = (decision: Decision): number =>
    VERDICTS.indexOf(decision.verdict) * 4 + decision.score + (decision.error ? 2 : 0);
  return decisions.reduce((worst, decision) => (rank(decision) > rank(worst) ? decision : worst));
}

function attemptOf(url: string, input: Case, { earlier, waiting, objection, lostText }: History): Attempt {
  // Any text resolves against a base, so only what is plainly a relative reference gets one.
  const relative = input.site && /^(\.{0,2}\/|[#?])/.test(url);
  return {
    url: (relative && parseUrl(url, input.site ?? undefined)?.href) || url,
    channel: input.channel,
    method: input.method,
    body: input.body === undefined ? undefined : { type: input.contentType, data: input.body },
    earlier,
    waiting,
    objection,
    lostText,
  };
}
