import type * as v from 'valibot';
import { until } from '../../src/demo/browsers/until';
import type { Answer } from '../../src/policy/approvals/answers';
import type { PendingItem } from '../../src/policy/approvals/pending-item';
import type { Mode } from '../../src/policy/verdict/mode';
import type { Reply, Route } from '../../src/protocol/route';
import {
  answerItems,
  getOverview,
  protectSite,
  unprotectSite,
  updateSite,
} from '../../src/protocol/ui-routes';
import type { TestBrowser } from './browser';
import type { Tab } from './tab';

/** A string matches an item whose URL, or tool name, contains it. */
export type ItemFilter = string | ((item: PendingItem) => boolean);

export function urlOf({ subject }: PendingItem): string {
  return subject.kind === 'request' ? subject.url : subject.tool;
}

/** Does what Sluice's own pages do, with the same messages. */
export class Sluice {
  readonly #browser: TestBrowser;

  constructor(browser: TestBrowser) {
    this.#browser = browser;
  }

  /** Sends any message of src/protocol. Rejects with the background's error. */
  async call<Schema extends v.GenericSchema, Output>(
    route: Route<Schema, Output>,
    payload: v.InferInput<Schema>,
  ): Promise<Output> {
    const message = { type: route.name, payload };
    // Just after the browser has started, the background may not be listening yet.
    const reply: Reply<Output> = await until(
      () => this.#browser.inExtension((each) => chrome.runtime.sendMessage(each), message),
      `an answer to ${route.name}`,
    );
    if (!reply.ok) throw new Error(reply.error);
    return reply.value;
  }

  protect(address: string, options: Omit<v.InferInput<typeof protectSite.input>, 'address'> = {}) {
    return this.call(protectSite, { address, ...options });
  }

  unprotect(origin: string) {
    return this.call(unprotectSite, { origin });
  }

  setMode(origin: string, mode: Mode) {
    return this.call(updateSite, { origin, mode });
  }

  async overview(tab?: Tab) {
    return this.call(getOverview, { tabId: tab && (await this.tabId(tab)) });
  }

  async waiting(filter: ItemFilter = ''): Promise<PendingItem[]> {
    const { items } = await this.overview();
    return items.filter(typeof filter === 'string' ? (item) => urlOf(item).includes(filter) : filter);
  }

  waitForItem(filter: ItemFilter = ''): Promise<PendingItem> {
    let all: PendingItem[] = [];
    return until(
      async () => {
        all = await this.waiting();
        return all.find(typeof filter === 'string' ? (item) => urlOf(item).includes(filter) : filter);
      },
      () => `an item with ${filter} among [${all.slice(-20).map(urlOf).join(', ')}]`,
    );
  }

  answer(items: PendingItem | PendingItem[], answer: Answer) {
    return this.call(answerItems, { ids: [items].flat().map((item) => item.id), answer });
  }

  /** The browser's id for a tab, found by its address: the newest, if several tabs show it. */
  async tabId(tab: Tab): Promise<number> {
    const url = await tab.evaluate(() => location.href);
    const ids = await this.#browser.inExtension(
      async (href) =>
        (await chrome.tabs.query({})).filter((each) => each.url === href).map((each) => each.id),
      url,
    );
    if (ids.length === 0) throw new Error(`No tab is at ${url}`);
    return Math.max(...ids);
  }

  async badge(tab?: Tab): Promise<string> {
    const tabId = tab && (await this.tabId(tab));
    return this.#browser.inExtension((details) => chrome.action.getBadgeText(details), { tabId });
  }
}
