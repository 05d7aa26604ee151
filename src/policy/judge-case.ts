import * as v from 'valibot';
import type { Engine } from '../engine/engine-api';
import { VERDICTS } from '../engine/evidence';
import { originOf, parseUrl } from './address';
import { type Case, CaseSchema } from './case';
import { Conversation } from './conversation';
import { type Decision, failedDecision } from './decision';
import { parseOrExplain } from './explain-issues';
import { type Attempt, judgeRequests, judgeTool, type Situation } from './judge';
import { SiteSchema } from './site';

/** Judges one case by itself, from unchecked input. For a set, the strictest decision is returned. */
export function judgeCase(engine: Engine, input: unknown): Decision {
  try {
    const parsed = parseOrExplain(CaseSchema, input);
    return strictestDecision(judgeEach(parsed, situationOf(engine, parsed)));
  } catch (error) {
    return failedDecision(error);
  }
}

/** One decision for each of the case's URLs, or one for its tool call. */
export function judgeEach(input: Case, situation: Situation): Decision[] {
  if (input.tool !== undefined) {
    return [judgeTool({ tool: input.tool, args: input.args ?? {}, workspace: input.workspace }, situation)];
  }
  const urls = input.urls ?? [input.url ?? ''];
  return judgeRequests(
    urls.map((url) => attemptOf(url, input)),
    situation,
  );
}

export function situationOf(engine: Engine, input: Case): Situation {
  const conversation = new Conversation(engine);
  for (const text of input.conversation.user) conversation.record({ type: 'typed', text });
  for (const text of input.conversation.private) {
    conversation.record({ type: 'private', text, origin: 'your private context' });
  }
  const urls = input.conversation.sources;
  if (urls.length > 0 || input.conversation.exposed)
    conversation.record({ type: 'sources', urls, from: 'search' });
  const mode = input.mode ?? 'standard';
  const site = input.site ? v.parse(SiteSchema, { origin: originOf(input.site), mode }) : undefined;
  return { engine, conversation, mode, site, now: 0 };
}

export function strictestDecision(decisions: readonly Decision[]): Decision {
  const rank = (decision: Decision): number =>
    VERDICTS.indexOf(decision.verdict) * 4 + decision.score + (decision.error ? 2 : 0);
  return decisions.reduce((worst, decision) => (rank(decision) > rank(worst) ? decision : worst));
}

function attemptOf(url: string, input: Case): Attempt {
  // Any text resolves against a base, so only what is plainly a relative reference gets one.
  const relative = input.site && /^(\.{0,2}\/|[#?])/.test(url);
  return {
    url: (relative && parseUrl(url, input.site ?? undefined)?.href) || url,
    channel: input.channel,
    method: input.method,
    body: input.body === undefined ? undefined : { type: input.contentType, data: input.body },
  };
}
