import { type Finding, PRIVATE_KINDS } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { lookUpTool, type ToolKind } from '../../engine/tools/catalogue';
import { DICTATED_DESTINATION } from '../../engine/tools/destinations';
import { isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import { reasonText, translated } from '../../protocol/phrases';
import { sentences } from '../../protocol/sentences';
import { basisSentence, channelName, firstListed } from '../shared/words';
import { t } from './t';

const SENDING: readonly Channel[] = ['fetch', 'websocket', 'beacon', 'form'];

function reasonsOf(findings: readonly Finding[]): string {
  return firstListed(findings.map(reasonText));
}

function plainSentence(item: PendingItem): string {
  const { subject, channel, host } = item;
  if (subject.kind === 'tool') {
    if (host === subject.tool) return t(isDenied(item) ? 'item_tool_runs_denied' : 'item_tool_runs', host);
    return t(isDenied(item) ? 'item_tool_contacts_denied' : 'item_tool_contacts', subject.tool, host);
  }
  if (channel === 'navigation') return t('item_navigates', host);
  if (channel === 'link') return t('item_opens', channelName(channel), host);
  return t(SENDING.includes(channel) ? 'item_contacts' : 'item_loads', channelName(channel), host);
}

/** What would happen, in the person's words: "This image would send text from notes.md to example.net." */
export function itemSentence(item: PendingItem): string {
  const { subject, findings, channel, host } = item;
  if (item.server) return t('item_server', host);
  const sent = reasonsOf(findings.filter((finding) => PRIVATE_KINDS.includes(finding.kind)));
  if (sent && subject.kind === 'request') return t('item_sends', channelName(channel), sent, host);
  if (sent && subject.kind === 'tool' && host !== subject.tool)
    return t('item_tool_sends', subject.tool, sent, host);
  // The card has a line of its own for who chose the destination.
  const others = findings.filter(({ rule }) => !item.dictated || rule !== DICTATED_DESTINATION);
  if (others.length > 0) return t('item_found', plainSentence(item), reasonsOf(others));
  const carried = firstListed(item.carries ?? []);
  return carried ? sentences(plainSentence(item), t('item_carries', carried)) : plainSentence(item);
}

/** What allowing does for an item that nothing waits for any more. */
export function afterthought({ subject, channel, heldUntil }: PendingItem): string | undefined {
  if (heldUntil !== undefined) return undefined;
  if (subject.kind === 'tool') return t('item_tool_refused');
  return channel === 'fetch' || channel === 'websocket' ? t('item_request_failed') : undefined;
}

/** The gate's word counts first, since it also knows each command-line agent's own names. */
function toolKindOf(item: PendingItem): ToolKind | undefined {
  const { subject, channel, review, toolKind } = item;
  if (subject.kind !== 'tool' || channel !== 'tool' || review) return undefined;
  return toolKind ?? lookUpTool(subject.tool.toLowerCase()).kind;
}

/** Why an item waits, where its findings do not say. */
export function waitingReason(item: PendingItem): string | undefined {
  const reason = reasonOf(item);
  return reason && toolKindOf(item) === 'unknown' ? sentences(t('item_tool_unknown'), reason) : reason;
}

function reasonOf(item: PendingItem): string | undefined {
  const { subject, findings, basis, error, host } = item;
  if (item.server) return t('item_server_about');
  if (error) return t('item_error', translated('status', error));
  if (findings.length > 0 && basis !== 'timeout') return undefined;
  const namesNoAddress = subject.kind === 'tool' && host === subject.tool;
  if (basis === 'person') return t('item_denied_before');
  if (basis === 'exposed' && toolKindOf(item) === 'change') return t('item_tool_changes');
  if (basis !== 'composed') return basisSentence(basis);
  if (namesNoAddress) return t('item_tool_waits');
  if (item.foundBy) return t('item_found_by', item.foundBy);
  return item.searchesKnown ? t('item_not_searched') : basisSentence(basis);
}
