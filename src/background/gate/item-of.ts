import { originOf } from '../../policy/address';
import type { PendingItem, PendingSubject } from '../../policy/approvals/pending-item';
import { changesAgent, scopesOf } from '../../policy/tools/call-scope';
import type { GateCall } from '../../policy/tools/gate-call';
import { hostOf } from '../approvals/entry-of';
import type { JudgedCall } from './gate-call-judge';

export type NewItem = Omit<PendingItem, 'id' | 'key' | 'changedAt'>;

/** The call as the popup shows it. Nothing is cut short, since an approval covers all of it. */
export function itemOf(call: GateCall, { decision, site, incognito }: JudgedCall): NewItem {
  const { tool, url, urls, channel } = call.case;
  const { basis, overridable, score, findings, views, error, unvouched, innerUrls } = decision;
  const named = urls ?? (url === undefined ? [] : [url]);
  const [destination] = [...named, ...unvouched, ...innerUrls];
  const verdict = decision.verdict === 'block' ? 'block' : 'ask';
  const origins = [...named, ...unvouched].flatMap((each) => originOf(each) ?? []);
  const isClean = verdict === 'ask' && findings.length === 0 && unvouched.length === 0;
  const asksForItsKind = call.standing?.action === 'ask-if-exposed' || call.leftToAgent;
  // The log would be a record of a private window.
  const offersScopes = isClean && asksForItsKind && (basis === 'exposed' || basis === 'strict') && !incognito;
  return {
    ...{ site, incognito, verdict, basis, overridable, score, findings, views, error },
    group: call.group,
    review: call.review,
    toolKind: call.standing?.kind,
    changesAgent: changesAgent(call),
    scopes: offersScopes ? scopesOf(call) : [],
    subject: subjectOf(call),
    channel: tool === undefined ? channel : 'tool',
    host: destination === undefined ? (tool ?? '') : hostOf(destination),
    grantOrigins: verdict === 'block' || basis === 'budget' ? [] : [...new Set(origins)],
  };
}

function subjectOf({ case: { tool, args, url, urls, method = 'GET', body } }: GateCall): PendingSubject {
  if (tool !== undefined) return { kind: 'tool', tool, args: JSON.stringify(args ?? {}) };
  if (url !== undefined) return { kind: 'request', url, method, body };
  return { kind: 'tool', tool: method, args: JSON.stringify({ urls, body }) };
}
