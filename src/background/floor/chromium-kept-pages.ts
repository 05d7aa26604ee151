import browser from 'webextension-polyfill';
import type { Site } from '../../policy/settings/site';
import { NO_CONTENT_PATH } from '../../protocol/no-content';
import { serially } from '../throttle';
import { dnr, FIRST_KEPT_PAGE_ID, FIRST_RELEASE_ID } from './chromium-dnr';
import { hostnameOfSite, PRIORITY, TOP_LEVEL } from './chromium-rules';
import type { RequestDetails } from './convert-request';

/** Shorter than the time for which an idle background lives. */
const KEEP_MS = 25_000;

type Details = RequestDetails & { initiator?: string };

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Response): void;
}

interface Kept {
  ruleId: number;
  timer?: ReturnType<typeof setTimeout>;
  /** The navigation's latest hop. */
  last?: Details;
}

/**
 * A blocked navigation replaces the page with an error page, and one that ends in status 204 leaves it alone. So
 * while a tab navigates, what the floor would block is led to an address that answers 204. Such a rule cannot be
 * a standing one: it would also swallow Back and Forward, which nothing can repeat.
 */
export class ChromiumKeptPages {
  private readonly kept = new Map<number, Kept>();
  private nextId = FIRST_KEPT_PAGE_ID;
  private readonly inTurn = serially();

  constructor(private readonly onStopped: (details: Details) => void) {
    addEventListener('fetch', (event) => this.onFetch(event as FetchEvent));
    browser.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && this.end(tabId));
    browser.permissions.onRemoved.addListener(() => {
      for (const tabId of this.kept.keys()) this.end(tabId);
    });
    void this.inTurn(removeLeftovers);
  }

  async keep(tabId: number, site: Site): Promise<void> {
    // Without access to a destination the browser skips a redirect, and the block below it as well.
    if (!(await browser.permissions.contains({ origins: ['<all_urls>'] }))) return;
    const known = this.kept.get(tabId);
    const kept = known ?? { ruleId: this.nextId++ };
    clearTimeout(kept.timer);
    kept.timer = setTimeout(() => this.end(tabId), KEEP_MS);
    this.kept.set(tabId, kept);
    const url = browser.runtime.getURL(`${NO_CONTENT_PATH}?${tabId}`);
    const rule = {
      id: kept.ruleId,
      priority: PRIORITY.keptPage,
      action: { type: 'redirect' as const, redirect: { url } },
      condition: {
        ...TOP_LEVEL,
        tabIds: [tabId],
        initiatorDomains: [hostnameOfSite(site)],
        requestMethods: ['get'],
      },
    };
    // If the browser refuses, the floor blocks as ever.
    await this.inTurn(async () => known || dnr().updateSessionRules({ addRules: [rule] })).catch(
      console.error,
    );
  }

  /** Takes each top-level request as it starts. The browser reports nothing of one that it leads to Sluice. */
  noteRequest(details: Details): void {
    const kept = this.kept.get(details.tabId);
    if (kept && details.url.startsWith('http')) kept.last = details;
  }

  private onFetch(event: FetchEvent): void {
    const { pathname, search } = new URL(event.request.url);
    if (pathname !== `/${NO_CONTENT_PATH}`) return;
    // Without a type, the browser takes it for a download that has failed.
    event.respondWith(new Response(null, { status: 204, headers: { 'content-type': 'text/html' } }));
    const tabId = Number(search.slice(1));
    // After a round trip to the browser, its report of the last hop has arrived too.
    void browser.tabs.get(tabId).then(() => {
      const last = this.kept.get(tabId)?.last;
      this.end(tabId);
      if (last) this.onStopped(last);
    }, console.error);
  }

  end(tabId: number): void {
    const kept = this.kept.get(tabId);
    if (!kept) return;
    clearTimeout(kept.timer);
    this.kept.delete(tabId);
    void this.inTurn(() => dnr().updateSessionRules({ removeRuleIds: [kept.ruleId] }));
  }
}

/** A stopped background loses its timers. */
async function removeLeftovers(): Promise<void> {
  const ids = (await dnr().getSessionRules()).map(({ id }) => id);
  const removeRuleIds = ids.filter((id) => id >= FIRST_KEPT_PAGE_ID && id < FIRST_RELEASE_ID);
  if (removeRuleIds.length > 0) await dnr().updateSessionRules({ removeRuleIds });
}
