import browser from 'webextension-polyfill';
import { RecentMap } from '../../engine/recent-map';
import { originOf, withoutFragment } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import { classifyFirstParty, passesFromWorker, staysInWidget } from '../../policy/verdict/first-party';
import { isShielded } from '../../policy/verdict/shield';
import type { Gap } from '../../protocol/overview';
import { predictionState } from '../settings/prediction';
import { ancestry } from '../tabs/frame-tree';
import { channelOf, convertRequest } from './convert-request';
import { stopSpeculativeLookups } from './firefox-lookups';
import { type Floor, type FloorHost, RELEASE_MS, type Release } from './floor';

type Details = browser.WebRequest.OnBeforeRequestDetailsType & { frameAncestors?: { url: string }[] };
type Response = browser.WebRequest.BlockingResponse;

const CANCEL: Response = { cancel: true };
const PASS: Response = {};
/** Firefox lets a request out if its listener is still undecided when the background is suspended. */
const DEADLINE_MS = 15_000;

/** A blocking listener. Firefox lets a request out when the listener throws, so nothing here may. */
export class FirefoxFloor implements Floor {
  readonly holdsRequests = true;
  private started = false;
  private readonly releases = new RecentMap<string, { until: number; uses: number; knownRules: string[] }>(
    2_000,
  );
  /** The frame that opened each new tab. A sandboxed opener leaves no other trace. */
  private readonly openers = new RecentMap<number, { tabId: number; frameId: number }>(100);

  constructor(private readonly host: FloorHost) {
    this.listen();
    stopSpeculativeLookups(async () => {
      await host.settings.ready;
      return (await predictionState(host.settings.effective)) === 'off';
    });
    browser.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId, sourceFrameId }) => {
      this.openers.set(tabId, { tabId: sourceTabId, frameId: sourceFrameId });
    });
    browser.webNavigation.onCommitted.addListener(({ tabId, url }) => {
      if (originOf(url)) this.openers.delete(tabId);
    });
    // With a listener here, an update waits for the browser to restart. One during a hold would release the request.
    browser.runtime.onUpdateAvailable.addListener(() => undefined);
  }

  async apply(): Promise<void> {
    this.started = true;
    const { sites, shieldedPorts } = this.host.settings.effective;
    if (sites.length + shieldedPorts.length > 0) this.listen();
    else browser.webRequest.onBeforeRequest.removeListener(this.onRequest);
  }

  async release({ url, method, knownRules = [] }: Release): Promise<void> {
    const key = `${method} ${withoutFragment(url)}`;
    const known = this.releases.get(key);
    const uses = known && known.until > Date.now() ? known.uses + 1 : 1;
    this.releases.set(key, { until: Date.now() + RELEASE_MS, uses, knownRules });
  }

  /** Each request is held and judged in its turn, so no release lasts. */
  async endLastingReleases(): Promise<void> {}

  /** A cancelled redirect leaves the page where it was. */
  async keepPage(): Promise<void> {}

  async resumeNavigation(tabId: number, url: string): Promise<void> {
    await browser.tabs.update(tabId, { url });
  }

  /** A cancelled navigation leaves the page where it was. A tab that was opened for it has none. */
  async abandonNavigation(tabId: number): Promise<void> {
    if (this.openers.has(tabId) && !originOf((await browser.tabs.get(tabId)).url))
      await browser.tabs.remove(tabId);
  }

  /** Every request names its origin, port included, so workers need no special care. */
  async noteWorker(): Promise<void> {}

  gaps(): Gap[] {
    return ['frame-popups'];
  }

  private listen(): void {
    if (browser.webRequest.onBeforeRequest.hasListener(this.onRequest)) return;
    browser.webRequest.onBeforeRequest.addListener(this.onRequest, { urls: ['<all_urls>'] }, [
      'blocking',
      'requestBody',
    ]);
  }

  private readonly onRequest = (details: Details): Response | Promise<Response> => {
    try {
      const verdict = this.started ? this.judge(details) : this.host.ready().then(() => this.judge(details));
      if (!(verdict instanceof Promise)) return verdict;
      return new Promise((resolve) => {
        const timer = setTimeout(() => resolve(CANCEL), DEADLINE_MS);
        verdict.then(resolve, () => resolve(CANCEL)).finally(() => clearTimeout(timer));
      });
    } catch {
      return CANCEL;
    }
  };

  private judge(details: Details): Response | Promise<Response> {
    const { url, method, originUrl, documentUrl, incognito = false } = details;
    if (!originOf(url)) return PASS;
    const topLevel = details.type === 'main_frame';
    const { settings, tabs, redirects } = this.host;
    const initiator = originUrl ?? documentUrl ?? (topLevel || details.tabId < 0 ? undefined : 'null');
    if (isShielded(settings.effective.shieldedPorts, { url, method, topLevel, initiator })) {
      this.host.shielded({ url, channel: channelOf(details), initiator, incognito });
      return CANCEL;
    }
    const ancestors = (details.frameAncestors ?? []).map((frame) => originOf(frame.url));
    const chain = topLevel
      ? [originOf(originUrl), redirects.hopOf(details.requestId)?.from?.site]
      : [originOf(documentUrl), originOf(originUrl), ...ancestors];
    const site = tabs.among(chain);
    if (site) return this.guard(site, details);
    return this.hiddenSite(details)?.then((found) => (found ? this.guard(found, details) : PASS)) ?? PASS;
  }

  /** Asks the tab, when a request's own fields name no protected site but may be hiding one. */
  private hiddenSite(details: Details): Promise<Site | undefined> | undefined {
    const { tabId, originUrl, documentUrl } = details;
    const { tabs } = this.host;
    if (tabId < 0) return undefined;
    if (details.type !== 'main_frame') {
      const named = originOf(documentUrl) || details.frameAncestors?.length;
      return named ? undefined : tabs.ofTab(tabId).then((found) => found?.site);
    }
    if (/^(moz-extension:|about:(?!blank|srcdoc))/.test(originUrl ?? '')) return undefined;
    return this.siteBehindNavigation(tabId, originUrl);
  }

  private async siteBehindNavigation(
    tabId: number,
    originUrl: string | undefined,
  ): Promise<Site | undefined> {
    const { tabs } = this.host;
    // This round trip also lets the news of a new tab's opener arrive.
    const info = await tabs.info(tabId, true);
    const opener = this.openers.get(tabId);
    if (opener) return tabs.ofFrame(opener.tabId, opener.frameId);
    if (!originUrl) return undefined;
    // A frame inside a protected site may navigate the whole tab.
    const senders = [...info.frames].filter(([, frame]) => frame.origin === originOf(originUrl));
    return tabs.among(senders.flatMap(([frameId]) => ancestry(info, frameId)));
  }

  private guard(site: Site, details: Details): Response | Promise<Response> {
    const { url, method, tabId, incognito = false } = details;
    const channel = channelOf(details);
    const isTop = details.frameId <= 0 && originOf(details.documentUrl ?? details.originUrl) === site.origin;
    if (classifyFirstParty(site, { url, channel, method }, isTop)?.scored === false) return PASS;
    if (
      channel !== 'navigation' &&
      channel !== 'form' &&
      staysInWidget(site, originOf(details.documentUrl), url)
    )
      return PASS;
    if (tabId < 0 && channel === 'fetch' && passesFromWorker(site, url, method)) return PASS;
    const interception = {
      ...convertRequest(details, details.requestBody, this.host.redirects),
      site,
      incognito,
    };
    if (method === 'OPTIONS' && !interception.request.body && this.isReleasedForAnyMethod(url)) return PASS;
    const release = this.releases.get(`${method} ${withoutFragment(url)}`);
    const judge = async (): Promise<Response> => ((await this.host.intercept(interception)) ? PASS : CANCEL);
    if (!release || release.until <= Date.now() || release.uses <= 0) return judge();
    release.uses--;
    if (!interception.request.body) return PASS;
    // The page described the body, and may have lied. This is the real one.
    return this.host.hasNewEvidence(interception, release.knownRules).then((lied) => (lied ? judge() : PASS));
  }

  /** Firefox reports a CORS preflight after the request that needs it, which has used the release by then. */
  private isReleasedForAnyMethod(url: string): boolean {
    const suffix = ` ${withoutFragment(url)}`;
    return [...this.releases].some(([key, { until }]) => key.endsWith(suffix) && until > Date.now());
  }
}
