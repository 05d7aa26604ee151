import browser from 'webextension-polyfill';
import { canonicalJson } from '../../policy/audit/audit-chain';
import type { Rule } from './chromium-rules';

export type InstalledRule = Rule & { id: number };

interface Update {
  removeRuleIds?: number[];
  addRules?: InstalledRule[];
}

/** The polyfill's types describe Firefox's version of this API, which lacks `topDomains`. */
interface DeclarativeNetRequest {
  getDynamicRules(): Promise<InstalledRule[]>;
  getSessionRules(): Promise<InstalledRule[]>;
  updateDynamicRules(update: Update): Promise<void>;
  updateSessionRules(update: Update): Promise<void>;
}

export function dnr(): DeclarativeNetRequest {
  return browser.declarativeNetRequest as unknown as DeclarativeNetRequest;
}

/** Session rules from this id up keep a page in place. They and the releases are changed one by one. */
export const FIRST_KEPT_PAGE_ID = 500_000;
/** Session rules from this id up are releases. */
export const FIRST_RELEASE_ID = 1_000_000;

/** Replaces one set of rules in a single step, so that there is no moment without a floor. Returns whether it changed. */
export async function replaceRules(kind: 'Dynamic' | 'Session', rules: readonly Rule[]): Promise<boolean> {
  const installed = (await dnr()[`get${kind}Rules`]()).filter(({ id }) => id < FIRST_KEPT_PAGE_ID);
  const addRules = rules.map((rule, index) => ({ ...rule, id: index + 1 }));
  if (fingerprint(installed) === fingerprint(addRules)) return false;
  await dnr()[`update${kind}Rules`]({ removeRuleIds: installed.map(({ id }) => id), addRules });
  return true;
}

function fingerprint(rules: readonly InstalledRule[]): string {
  return canonicalJson(rules.toSorted((a, b) => a.id - b.id));
}
