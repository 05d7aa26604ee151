import { originOf } from '../../policy/address';
import type { PendingItem, PendingSubject } from '../../policy/approvals/pending-item';
import { type CallScope, scopesOf } from '../../policy/tools/call-scope';
import type { GateCall } from '../../policy/tools/gate-call';
import { reasonText } from '../../protocol/phrases';
import { hostOf, mentionOf, withoutLastingAnswers } from '../queue/entry-of';
import type { JudgedCall } from './gate-call-judge';

export type NewItem = Omit<PendingItem, 'id' | 'key' | 'changedAt'>;

/** The call as the popup shows it. Nothing is cut short, since an approval covers all of it. */
export function itemOf(call: GateCall, judged: JudgedCall): NewItem {
  const { decision, site, incognito, context } = judged;
  const { tool, url, urls, channel } = call.case;
  const { basis, overridable, score, findings, views, error, unvouched, innerUrls, changesAgent, dictated } =
    decision;
  const named = urls ?? (url === undefined ? [] : [url]);
  const [destination] = [...named, ...unvouched, ...innerUrls];
  const verdict = decision.verdict === 'block' ? 'block' : 'ask';
  const origins = [...named, ...unvouched].flatMap((each) => originOf(each) ?? []);
  const item: NewItem = {
    ...{
      site,
      incognito,
      verdict,
      basis,
      overridable,
      score,
      findings,
      views,
      error,
      changesAgent,
      dictated,
    },
    group: call.group,
    toolKind: call.policy?.kind,
    carries: decision.explained?.map(reasonText),
    scripts: call.scripts,
    subject: subjectOf(call),
    channel: tool === undefined ? channel : 'tool',
    host: destination === undefined ? (tool ?? '') : hostOf(destination),
    mention: mentionOf(destination, decision, context.conversation.mentions),
    scopes: offeredScopes(call, judged),
    grantOrigins: verdict === 'block' || basis === 'budget' ? [] : [...new Set(origins)],
  };
  if (context.conversation.leakTried) return withoutLastingAnswers(item, 'leak');
  const isDictated =
    dictated || origins.some((origin) => context.conversation.isDictated(new URL(origin).hostname));
  return isDictated ? withoutLastingAnswers(item, 'dictated') : item;
}

function offeredScopes(call: GateCall, { decision, incognito }: JudgedCall): CallScope[] {
  const { verdict, basis, findings, unvouched, changesAgent, explained } = decision;
  const isClean = verdict === 'ask' && findings.length === 0 && unvouched.length === 0 && !changesAgent;
  // The log would be a record of a private window.
  if (!isClean || (basis !== 'exposed' && basis !== 'strict') || incognito) return [];
  // No wider answer would cover a recipient whom the person did not type.
  return scopesOf(call).filter(({ kind }) => !explained || kind === 'recipient');
}

function subjectOf({ case: { tool, args, url, urls, method = 'GET', body } }: GateCall): PendingSubject {
  if (tool !== undefined) return { kind: 'tool', tool, args: JSON.stringify(args ?? {}) };
  if (url !== undefined) return { kind: 'request', url, method, body };
  return { kind: 'tool', tool: method, args: JSON.stringify({ urls, body }) };
}
