import { type Finding, type FindingKind, PRIVATE_KINDS } from '../../engine/evidence';
import { isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import { registrableDomain } from '../../policy/conversation/budget';
import type { Mention } from '../../policy/conversation/mentions';

export const DATA_KINDS: readonly FindingKind[] = [...PRIVATE_KINDS, 'shape', 'set'];

/** One attempt to send data to one place, which was stopped or has happened. */
export interface Incident {
  site: string;
  /** With its port. */
  host: string;
  findings: readonly Finding[];
  mention?: Mention;
  count: number;
  outcome: 'blocked' | 'sent' | 'unsure';
  at: number;
}

export function domainOf(host: string): string {
  return registrableDomain(`https://${host}`);
}

export function carriesData(findings: readonly Finding[]): boolean {
  return findings.some(({ kind }) => DATA_KINDS.includes(kind));
}

/** Whether the item is a leak that has been stopped, so that nothing is asked of the person. */
export function isStoppedLeak(item: PendingItem): boolean {
  const { verdict, basis, findings, subject, host } = item;
  const hasDestination = subject.kind === 'request' || host !== subject.tool;
  const carries = basis === 'stopped-before' || carriesData(findings);
  return verdict === 'block' && carries && hasDestination;
}

export function isWaiting(item: PendingItem): boolean {
  return item.verdict === 'ask' && !isDenied(item);
}

export function incidentOf([first, ...others]: readonly [PendingItem, ...PendingItem[]]): Incident {
  const items = [first, ...others];
  return {
    site: first.site,
    host: others.every(({ host }) => host === first.host) ? first.host : domainOf(first.host),
    findings: items.flatMap(({ findings }) => findings),
    mention: items.find(({ mention }) => mention)?.mention,
    count: items.length,
    outcome: 'blocked',
    at: first.changedAt,
  };
}
