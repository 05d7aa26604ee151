import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { RecentMap } from '../../engine/recent-map';
import { originOf } from '../../policy/address';
import { messageOf } from '../../policy/explain-issues';
import type { Site } from '../../policy/settings/site';
import { classifyFirstParty } from '../../policy/verdict/first-party';
import { isShielded } from '../../policy/verdict/shield';
import type { Gap } from '../../protocol/overview';
import { SessionSlot } from '../storage/session-slot';
import { readValidState, writeState } from '../storage/state-database';
import { serially } from '../throttle';
import { replaceRules } from './chromium-dnr';
import { ChromiumKeptPages } from './chromium-kept-pages';
import { ChromiumReleases } from './chromium-releases';
import { hostnameOfSite, pauseRules, shieldRules, siteRules, workerRules } from './chromium-rules';
import {
  freeWorkersRule,
  hostsWithFreeWorkers,
  isSibling,
  isUnder,
  siblingPageRules,
  tabRules,
} from './chromium-siblings';
import { errorPageOf, leaveErrorPage, reloadStopped } from './chromium-tabs';
import { channelOf, convertRequest, type ReportedBody, type RequestDetails } from './convert-request';
import { type Floor, type FloorHost, type Interception, PAGE_PARTS, type Release } from './floor';

type Details = RequestDetails & { initiator?: string; error?: string; requestBody?: ReportedBody };

const EVERYWHERE = { urls: ['<all_urls>'] };
const WITH_BODY: browser.WebRequest.ResourceType[] = ['main_frame', 'sub_frame', 'xmlhttprequest', 'ping'];
const WORKERS_RECORD = 'sites-with-workers';
const WorkersSchema = v.object({ origins: v.array(v.string()) });
const TAB_RULES = 'tab-rules';

/** Rules in the browser stop the requests. This class installs them, and hears afterwards what they stopped. */
export class ChromiumFloor implements Floor {
  readonly holdsRequests = false;
  private readonly releases = new ChromiumReleases();
  private readonly keptPages = new ChromiumKeptPages((details) => void this.onStopped(details, true));
  private readonly bodies = new RecentMap<string, ReportedBody>(100);
  /** When a tab last repeated a navigation. Another extension's block looks the same, and would loop. */
  private readonly repeats = new RecentMap<string, number>(100);
  private tabsBeforeRules = new Set<number>();
  private readonly tabSlot = new SessionSlot('tabs-before-rules', () => [...this.tabsBeforeRules]);
  /** The protected origins that have been seen with a service worker. */
  private withWorkers = new Set<string>();
  /** The same for private windows, which leave no record on disk. */
  private withPrivateWorkers = new Set<string>();
  private readonly workerSlot = new SessionSlot('private-workers', () => [...this.withPrivateWorkers]);
  private openOrigins: (string | undefined)[] = [];
  private freeWorkerHosts: string[] = [];
  /** The tabs on which a session rule depends. Unknown until the browser has taken the rules. */
  private tabsWithRules?: Set<number>;
  private readonly inTurn = serially();
  private readonly loaded = this.load();

  constructor(private readonly host: FloorHost) {
    browser.webRequest.onErrorOccurred.addListener((details: Details) => {
      if (details.error === 'net::ERR_BLOCKED_BY_CLIENT') void this.onStopped(details);
    }, EVERYWHERE);
    this.watchBodies(true);
    browser.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
      if (frameId === 0) void this.releases.endLasting(tabId);
      void this.onTabChanged(tabId, frameId === 0, url);
    });
    // The event that wakes the background needs a listener before the sites are known.
    browser.webNavigation.onBeforeNavigate.addListener(this.onNavigationStart);
    browser.tabs.onRemoved.addListener((tabId) => {
      void this.releases.endLasting(tabId);
      void this.onTabChanged(tabId, true);
    });
  }

  apply(): Promise<void> {
    return this.inTurn(async () => {
      await this.loaded;
      const { sites, shieldedPorts } = this.host.settings.effective;
      const rules = [
        ...sites.flatMap(siteRules),
        ...siblingPageRules(sites),
        ...shieldedPorts.flatMap((port) => shieldRules(port, browser.runtime.id)),
      ];
      if (await replaceRules('Dynamic', rules)) {
        this.tabsBeforeRules = new Set((await browser.tabs.query({})).flatMap((tab) => tab.id ?? []));
        await this.tabSlot.saveNow();
      }
      this.watchBodies(sites.length > 0);
      this.watchNavigationsTo(sites);
      await this.applySessionRules();
      browser.webRequest.onSendHeaders.removeListener(this.onSentInPause);
      if (this.host.isPaused()) browser.webRequest.onSendHeaders.addListener(this.onSentInPause, EVERYWHERE);
    });
  }

  async release(release: Release): Promise<void> {
    const { channel, method, knownRules = [], tabId } = release;
    const isPagePart = PAGE_PARTS.includes(channel) && method === 'GET' && knownRules.length === 0;
    const top = isPagePart && (await this.host.tabs.info(tabId)).frames.get(0)?.origin;
    return top
      ? this.releases.addPagePart(release, hostnameOfSite({ origin: top }))
      : this.releases.add(release);
  }

  async endLastingReleases(withMedia: boolean): Promise<void> {
    if (withMedia) await this.releases.endLasting();
    await this.releases.endPageParts();
  }

  async keepPage(tabId: number, site: Site): Promise<void> {
    // Only the site's own page has a content script that can repeat the navigation.
    const { frames } = await this.host.tabs.info(tabId);
    if (frames.get(0)?.origin === site.origin) await this.keptPages.keep(tabId, site);
  }

  async resumeNavigation(tabId: number, url: string): Promise<void> {
    const key = `${tabId} ${url}`;
    const recent = this.repeats.get(key) ?? 0;
    if (recent >= 3) return;
    this.repeats.set(key, recent + 1);
    setTimeout(() => this.repeats.delete(key), 2_000);
    await reloadStopped(tabId, url);
  }

  abandonNavigation(tabId: number, url: string): Promise<void> {
    return leaveErrorPage(tabId, url);
  }

  async noteWorker({ origin }: Site, incognito: boolean): Promise<void> {
    await this.loaded;
    const known = incognito ? this.withPrivateWorkers : this.withWorkers;
    if (known.has(origin)) return;
    known.add(origin);
    await this.updateSessionRules();
    if (incognito) await this.workerSlot.saveNow();
    else await writeState(WORKERS_RECORD, { version: 1, origins: [...known] });
  }

  gaps(site: Site, embedded: boolean): Gap[] {
    const { sites } = this.host.settings.effective;
    const gaps: Gap[] = ['body-swap', 'frame-popups'];
    if (sites.some((other) => other.origin !== site.origin && isUnder(site.origin, hostnameOfSite(other))))
      gaps.push('shared-host');
    const hasSibling = this.openOrigins.some(
      (origin) => isUnder(origin, hostnameOfSite(site)) && isSibling(origin, sites),
    );
    if (hasSibling)
      gaps.push(this.freeWorkerHosts.includes(hostnameOfSite(site)) ? 'sibling-open' : 'sibling-workers');
    if (embedded) gaps.push('embedded');
    return gaps;
  }

  /** The event that wakes the background comes before what it had stored is back. */
  private ready(): Promise<unknown> {
    return Promise.all([this.host.ready(), this.loaded]);
  }

  private async load(): Promise<void> {
    this.tabsBeforeRules = new Set(await this.tabSlot.load());
    this.withPrivateWorkers = new Set(await this.workerSlot.load());
    this.withWorkers = new Set((await readValidState(WORKERS_RECORD, WorkersSchema))?.origins);
  }

  private async applySessionRules(): Promise<void> {
    const { sites } = this.host.settings.effective;
    this.tabsWithRules = undefined;
    const open = sites.length > 0 ? await browser.tabs.query({}) : [];
    const tabs = await Promise.all(
      open.map(async ({ id: tabId = -1 }) => ({
        ...(await this.host.tabs.info(tabId)),
        tabId,
        predatesRules: this.tabsBeforeRules.has(tabId),
      })),
    );
    const forTabs = tabRules(tabs, sites);
    const origins = open.flatMap((tab) => [tab.url, tab.pendingUrl].map(originOf));
    this.openOrigins = origins;
    const withWorkers = new Set([...this.withWorkers, ...this.withPrivateWorkers]);
    this.freeWorkerHosts = hostsWithFreeWorkers(sites, origins, withWorkers);
    await replaceRules('Session', [
      ...forTabs,
      ...sites.flatMap(workerRules),
      ...this.freeWorkerHosts.map(freeWorkersRule),
      ...(this.host.isPaused() ? pauseRules() : []),
    ]);
    const withSibling = open.filter(({ url, pendingUrl }) =>
      [url, pendingUrl].some((each) => isSibling(originOf(each), sites)),
    );
    this.tabsWithRules = new Set([
      ...forTabs.flatMap(({ condition }) => condition.tabIds ?? []),
      ...withSibling.flatMap(({ id }) => id ?? []),
    ]);
    this.host.problems.clear(TAB_RULES);
  }

  /** Resolves with whether the browser took them. If not, the old rules stay, and may free what they should not. */
  private updateSessionRules(): Promise<boolean> {
    return this.inTurn(() =>
      this.applySessionRules().then(
        () => true,
        (error) => {
          const detail = `The browser refused Sluice's rules for the open tabs: ${messageOf(error)}`;
          this.host.problems.report(TAB_RULES, 'floor', detail);
          return false;
        },
      ),
    );
  }

  /** Resolves with whether the rules fit the tab. */
  private async onTabChanged(tabId: number, replaced: boolean, url?: string): Promise<boolean> {
    await this.ready();
    if (replaced && this.tabsBeforeRules.delete(tabId)) this.tabSlot.save();
    const { sites } = this.host.settings.effective;
    const matters =
      (this.tabsWithRules?.has(tabId) ?? true) ||
      sites.some((site) => isUnder(originOf(url), hostnameOfSite(site)));
    return !matters || this.updateSessionRules();
  }

  /** Until it commits, a navigation to any other host changes no rule. */
  private watchNavigationsTo(sites: readonly Site[]): void {
    const event = browser.webNavigation.onBeforeNavigate;
    const url = [...new Set(sites.map(hostnameOfSite))].map((hostSuffix) => ({ hostSuffix }));
    event.removeListener(this.onNavigationStart);
    if (url.length > 0) event.addListener(this.onNavigationStart, { url });
  }

  private readonly onNavigationStart = (details: { tabId: number; frameId: number; url: string }): void => {
    if (details.frameId === 0) void this.onTabChanged(details.tabId, false, details.url);
  };

  /** Only `onBeforeRequest` has the body, and only `onErrorOccurred` says that the request was stopped. */
  private watchBodies(on: boolean): void {
    const event = browser.webRequest.onBeforeRequest;
    if (!on) event.removeListener(this.onBeforeRequest);
    else if (!event.hasListener(this.onBeforeRequest)) {
      event.addListener(this.onBeforeRequest, { ...EVERYWHERE, types: WITH_BODY }, ['requestBody']);
    }
  }

  private readonly onBeforeRequest = (details: Details): undefined => {
    const { requestId, requestBody, initiator, url, type } = details;
    if (type === 'main_frame') this.keptPages.noteRequest(details);
    if (!requestBody || initiator === originOf(url)) return;
    this.bodies.set(requestId, requestBody);
    setTimeout(() => this.bodies.delete(requestId), 5_000);
  };

  private readonly onSentInPause = async (details: Details): Promise<void> => {
    // What has had a release is in the log already.
    const found = !this.host.redirects.clearanceOf(details.url) && (await this.attribute(details));
    if (found && classifyFirstParty(found.site, found.request, found.frameId === 0)?.scored !== false)
      this.host.passedInPause(found);
  };

  private async onStopped(details: Details, pageKept = false): Promise<void> {
    await this.ready();
    const { url, method, tabId, initiator } = details;
    const topLevel = details.type === 'main_frame';
    if (topLevel && !pageKept) this.keptPages.end(tabId);
    const { sites, shieldedPorts } = this.host.settings.effective;
    if (isShielded(shieldedPorts, { url, method, topLevel, initiator })) {
      const { incognito } = await this.host.tabs.info(tabId);
      return this.host.shielded({ url, channel: channelOf(details), initiator, incognito });
    }
    const interception = await this.attribute(details);
    if (interception) return void (await this.host.intercept({ ...interception, pageKept }));
    // The rules are coarser than the policy. What they stopped from outside any protected site goes on.
    const meant =
      isSibling(initiator, sites) ||
      (this.tabsBeforeRules.has(tabId) && sites.some((site) => site.origin === originOf(url))) ||
      shieldedPorts.includes(Number(new URL(url).port));
    if (meant && tabId < 0 && initiator) return this.wakeSibling(initiator);
    if (!topLevel || !meant) return;
    if (!(await this.onTabChanged(tabId, true))) return;
    await this.release({ url, method, tabId, channel: 'navigation' });
    await this.resumeNavigation(tabId, url);
  }

  /** A sibling's service worker fetched its page before the background, which was stopped, had freed it. */
  private async wakeSibling(origin: string): Promise<void> {
    if (!(await this.updateSessionRules())) return;
    if (!this.freeWorkerHosts.some((host) => isUnder(origin, host))) return;
    for (const tabId of await this.host.tabs.showing(origin)) {
      const url = await errorPageOf(tabId);
      if (url) await this.resumeNavigation(tabId, url);
    }
  }

  private async attribute(details: Details): Promise<Interception | undefined> {
    const { tabs, redirects } = this.host;
    const converted = convertRequest(details, this.bodies.get(details.requestId), redirects);
    const site = converted.topLevel
      ? tabs.among([originOf(details.initiator)])
      : await tabs.ofFrame(details.tabId, converted.frameId, details.initiator);
    return site && { ...converted, site, incognito: (await tabs.info(details.tabId)).incognito };
  }
}
