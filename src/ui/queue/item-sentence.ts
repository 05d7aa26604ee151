import type { Finding, FindingKind } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import type { PendingItem } from '../../policy/pending-item';
import { basisSentence, channelName, listed } from '../shared/words';
import { t } from './t';

const PRIVATE_KINDS: readonly FindingKind[] = ['secret', 'personal', 'term', 'conversation'];
const SENDING: readonly Channel[] = ['fetch', 'websocket', 'beacon', 'form'];
const REASONS_NAMED = 2;

function reasonsOf(findings: readonly Finding[]): string {
  return listed([...new Set(findings.map((finding) => finding.reason))].slice(0, REASONS_NAMED));
}

/** What would happen, in the person's words: "This image would send text from notes.md to example.net." */
export function itemSentence({ subject, findings, channel, host }: PendingItem): string {
  const sent = reasonsOf(findings.filter((finding) => PRIVATE_KINDS.includes(finding.kind)));
  const carried = reasonsOf(findings);
  if (subject.kind === 'tool') {
    const { tool } = subject;
    if (sent && host !== tool) return t('item_tool_sends', tool, sent, host);
    if (carried) return t('item_tool_carries', tool, carried);
    return host === tool ? t('item_tool_runs', tool) : t('item_tool_contacts', tool, host);
  }
  const what = channelName(channel);
  if (sent) return t('item_sends', what, sent, host);
  if (carried) return t('item_carries', what, carried, host);
  if (channel === 'navigation') return t('item_navigates', host);
  if (channel === 'link') return t('item_opens', what, host);
  return t(SENDING.includes(channel) ? 'item_contacts' : 'item_loads', what, host);
}

/** Why an item waits, where its findings do not say. */
export function waitingReason({ subject, findings, basis, error, host }: PendingItem): string | undefined {
  if (error) return t('item_error', error);
  if (findings.length > 0) return undefined;
  const namesNoAddress = subject.kind === 'tool' && host === subject.tool;
  return namesNoAddress && basis === 'composed' ? t('item_tool_waits') : basisSentence(basis);
}
