import browser from 'webextension-polyfill';
import { messageOf } from '../../policy/explain-issues';
import { serially } from '../throttle';
import { dnr, FIRST_RELEASE_ID, type InstalledRule } from './chromium-dnr';
import { type Condition, escapeRegex, rule, SUBRESOURCES, TOP_LEVEL } from './chromium-rules';
import { RELEASE_MS, type Release } from './floor';

const METHODS = ['connect', 'delete', 'get', 'head', 'options', 'patch', 'post', 'put'];
const MAX_LASTING = 100;
const MAX_PAGE_PARTS = 300;

interface Live {
  id: number;
  /** The requests that wait for it. */
  uses: number;
  timer?: ReturnType<typeof setTimeout>;
  installed: Promise<void>;
}

interface Addition {
  rule: InstalledRule;
  resolve(): void;
  reject(error: Error): void;
}

/** Exact, short-lived allow rules. Updates are slow, so all that is asked for meanwhile goes into the next one. */
export class ChromiumReleases {
  private readonly live = new Map<string, Live>();
  /** Rule id to tab. A player asks for its one URL range by range, for as long as the page lives. */
  private readonly lasting = new Map<number, number>();
  /** Scripts, styles and fonts, by `<top host> <pattern>`. */
  private readonly pageParts = new Map<string, Pick<Live, 'id' | 'installed'>>();
  private additions: Addition[] = [];
  private removals: number[] = [];
  private nextId = FIRST_RELEASE_ID;
  private readonly inTurn = serially();
  private readonly ready = this.inTurn(() => this.adoptLeftovers());

  async add(release: Release): Promise<void> {
    await this.ready;
    const lasts = release.channel === 'media' && release.method === 'GET' && release.tabId >= 0;
    const key = keyOf(release);
    const known = lasts ? undefined : this.live.get(key);
    const id = known?.id ?? this.nextId++;
    const live = known ?? { id, uses: 0, installed: this.install({ ...ruleFor(release, lasts), id }) };
    if (lasts) return this.keepForPage(id, release.tabId, live.installed);
    live.uses++;
    this.live.set(key, live);
    if (!browser.webRequest.onSendHeaders.hasListener(this.onSent)) {
      browser.webRequest.onSendHeaders.addListener(this.onSent, { urls: ['<all_urls>'] });
    }
    await live.installed.catch((error) => {
      this.end(key, live);
      throw error;
    });
    clearTimeout(live.timer);
    live.timer = setTimeout(() => this.end(key, live), RELEASE_MS);
  }

  /** Lets pages under this top-level host load the URL as often as they ask, so that it comes in its turn. */
  async addPagePart(release: Release, topHost: string): Promise<void> {
    await this.ready;
    const exact = ruleFor(release, false);
    const condition = { ...exact.condition, topDomains: [topHost] };
    const key = partKeyOf(condition);
    const id = this.nextId++;
    const part = this.pageParts.get(key) ?? { id, installed: this.install({ ...exact, condition, id }) };
    this.pageParts.set(key, part);
    this.removePageParts([...this.pageParts.keys()].slice(0, -MAX_PAGE_PARTS));
    await part.installed.catch((error) => {
      this.pageParts.delete(key);
      throw error;
    });
  }

  async endPageParts(): Promise<void> {
    await this.ready;
    this.removePageParts([...this.pageParts.keys()]);
    await this.inTurn(() => this.flush());
  }

  private removePageParts(keys: readonly string[]): void {
    for (const key of keys) {
      const part = this.pageParts.get(key);
      this.pageParts.delete(key);
      if (part) this.remove(part.id);
    }
  }

  /** Without a tab, those of every tab. */
  async endLasting(tabId?: number): Promise<void> {
    await this.ready;
    for (const [id, owner] of this.lasting) if (owner === (tabId ?? owner)) this.remove(id);
  }

  private keepForPage(id: number, tabId: number, installed: Promise<void>): Promise<void> {
    this.lasting.set(id, tabId);
    for (const old of [...this.lasting.keys()].slice(0, -MAX_LASTING)) this.remove(old);
    return installed;
  }

  private readonly onSent = (details: { url: string; method: string }): void => {
    const key = keyOf(details);
    const live = this.live.get(key);
    if (live && --live.uses <= 0) this.end(key, live);
  };

  private end(key: string, live: Live): void {
    if (this.live.get(key) !== live) return;
    clearTimeout(live.timer);
    this.live.delete(key);
    this.remove(live.id);
    // While it listens, every request of the browser costs a message.
    if (this.live.size === 0) browser.webRequest.onSendHeaders.removeListener(this.onSent);
  }

  private install(installed: InstalledRule): Promise<void> {
    return new Promise((resolve, reject) => {
      this.additions.push({ rule: installed, resolve, reject });
      void this.inTurn(() => this.flush());
    });
  }

  private remove(id: number): void {
    this.lasting.delete(id);
    this.removals.push(id);
    void this.inTurn(() => this.flush());
  }

  private async flush(): Promise<void> {
    if (this.additions.length + this.removals.length === 0) return;
    // Lets the rest of one batch of verdicts join in.
    await new Promise((resolve) => setTimeout(resolve));
    const { additions, removals } = this;
    this.additions = [];
    this.removals = [];
    try {
      await dnr().updateSessionRules({
        removeRuleIds: removals,
        // The browser removes before it adds, so a rule that has ended already would stay.
        addRules: additions.map((each) => each.rule).filter(({ id }) => !removals.includes(id)),
      });
      for (const addition of additions) addition.resolve();
    } catch {
      // One rule that the browser refuses must neither keep others open nor fail them.
      await dnr().updateSessionRules({ removeRuleIds: removals }).catch(console.error);
      for (const { rule, resolve, reject } of additions) {
        await dnr()
          .updateSessionRules({ addRules: [rule] })
          .then(resolve, (error) =>
            reject(new Error(`The browser refused to release the request: ${messageOf(error)}`)),
          );
      }
    }
  }

  /** A stopped background loses its timers, so the short releases that it made end now. */
  private async adoptLeftovers(): Promise<void> {
    const leftovers = (await dnr().getSessionRules()).filter(({ id }) => id >= FIRST_RELEASE_ID);
    for (const { id, condition } of leftovers) {
      this.nextId = Math.max(this.nextId, id + 1);
      const tabId = condition.tabIds?.[0];
      if (condition.topDomains)
        this.pageParts.set(partKeyOf(condition), { id, installed: Promise.resolve() });
      else if (tabId === undefined) this.remove(id);
      else this.lasting.set(id, tabId);
    }
  }
}

function keyOf({ url, method }: { url: string; method: string }): string {
  return `${method} ${url}`;
}

function partKeyOf({ topDomains, regexFilter }: Condition): string {
  return `${topDomains} ${regexFilter}`;
}

/** `urlFilter` cannot express an exact URL: its `*` and `^` have no escape. */
function ruleFor({ url, method, channel, tabId }: Release, lasts: boolean): Omit<InstalledRule, 'id'> {
  const name = method.toLowerCase();
  return rule('allow', 'release', {
    regexFilter: `^${escapeRegex(url)}$`,
    isUrlFilterCaseSensitive: true,
    // A form may also aim at a frame.
    ...(channel === 'link' || channel === 'navigation' || channel === 'form'
      ? { resourceTypes: [...(TOP_LEVEL.resourceTypes ?? []), 'sub_frame', 'xmlhttprequest'] }
      : lasts
        ? { resourceTypes: ['media', 'xmlhttprequest'] }
        : SUBRESOURCES),
    // Chromium files a WebSocket's handshake under "connect".
    requestMethods: channel === 'websocket' ? undefined : [METHODS.includes(name) ? name : 'other'],
    tabIds: lasts ? [tabId, -1] : undefined,
  });
}
