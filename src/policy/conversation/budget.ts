import { getDomain } from 'tldts';
import type { Tuning } from '../../engine/engine-api';
import { parseUrl } from '../address';

const OVERALL = '*';
const MAX_REMEMBERED = 5_000;

interface Bucket {
  used: number;
  at: number;
}

export interface BudgetSnapshot {
  buckets: [string, Bucket][];
  fromPages: [string, number][];
  paid: string[];
  paidEarlier: string[];
}

/** Tenants of a shared suffix count apart, as each has its own logs. */
export function registrableDomain(url: string): string {
  const hostname = parseUrl(url)?.hostname ?? '';
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** Bounds what a conversation can spell out through which clean URLs load. */
export class Budget {
  private readonly buckets: Map<string, Bucket>;
  private readonly fromPages: Map<string, number>;
  private paid: Set<string>;
  private paidEarlier: Set<string>;

  constructor(snapshot?: BudgetSnapshot) {
    this.buckets = new Map(snapshot?.buckets);
    this.fromPages = new Map(snapshot?.fromPages);
    this.paid = new Set(snapshot?.paid);
    this.paidEarlier = new Set(snapshot?.paidEarlier);
  }

  /**
   * Pays for one unasked load, if it can. A URL is paid for once in each answer. An app shows an icon for every
   * source, however many a search returns, so those draw on their domain's budget alone.
   */
  spend(url: string, fromPage: boolean, tuning: Tuning, now: number, isSourceIcon = false): boolean {
    if (this.paid.has(url)) return true;
    const domain = registrableDomain(url);
    const forDomain = this.used(domain, tuning.budgetPerDomain, tuning, now) + 1;
    const overall = this.used(OVERALL, tuning.budgetOverall, tuning, now) + (isSourceIcon ? 0 : 1);
    const offered = (this.fromPages.get(domain) ?? 0) + 1;
    if (forDomain > tuning.budgetPerDomain || overall > tuning.budgetOverall) return false;
    if (fromPage && offered > tuning.budgetFromPages) return false;
    this.buckets.set(domain, { used: forDomain, at: now }).set(OVERALL, { used: overall, at: now });
    if (fromPage) this.fromPages.set(domain, offered);
    this.waive(url);
    return true;
  }

  /** Makes the next load of this URL cost again. */
  forget(url: string): void {
    this.paid.delete(url);
  }

  /** For a load that the person allowed, so that showing it again costs nothing. */
  waive(url: string): void {
    if (this.paid.size < MAX_REMEMBERED) this.paid.add(url);
  }

  /** Whether one more load from this URL's domain could be paid for. */
  hasRoomFor(url: string, tuning: Tuning, now: number): boolean {
    const hasRoom = (key: string, size: number): boolean => this.used(key, size, tuning, now) + 1 <= size;
    return hasRoom(registrableDomain(url), tuning.budgetPerDomain) && hasRoom(OVERALL, tuning.budgetOverall);
  }

  startAnswer(): void {
    this.paidEarlier = new Set([...this.paidEarlier, ...this.paid].slice(-MAX_REMEMBERED));
    this.paid = new Set();
  }

  /** The page shows old answers again, which tells a server nothing new. */
  replay(): void {
    this.paid = new Set([...this.paidEarlier, ...this.paid]);
  }

  snapshot(): BudgetSnapshot {
    return {
      buckets: [...this.buckets],
      fromPages: [...this.fromPages],
      paid: [...this.paid],
      paidEarlier: [...this.paidEarlier],
    };
  }

  private used(key: string, size: number, tuning: Tuning, now: number): number {
    const bucket = this.buckets.get(key);
    if (!bucket) return 0;
    return Math.max(0, bucket.used - (Math.max(0, now - bucket.at) * size) / tuning.budgetRecoveryMs);
  }
}
