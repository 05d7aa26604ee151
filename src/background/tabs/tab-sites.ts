import browser from 'webextension-polyfill';
import { RecentMap } from '../../engine/recent-map';
import { originOf } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import { stricterMode } from '../../policy/verdict/mode';
import type { SettingsStore } from '../settings/settings-store';
import { ancestry, type TabInfo } from './frame-tree';

/** Tells which protected site a frame belongs to. */
export class TabSites {
  private readonly cache = new Map<number, Promise<TabInfo>>();
  /** It outlives a tab, as the tab's run on the server does. */
  private readonly isPrivate = new RecentMap<number, boolean>(1_000);

  constructor(private readonly settings: SettingsStore) {
    browser.webNavigation.onCommitted.addListener(({ tabId }) => void this.cache.delete(tabId));
    browser.tabs.onRemoved.addListener((tabId) => void this.cache.delete(tabId));
  }

  info(tabId: number, fresh = false): Promise<TabInfo> {
    const info = (!fresh && this.cache.get(tabId)) || this.read(tabId);
    this.cache.set(tabId, info);
    return info;
  }

  /** The first protected origin of a chain of frames, innermost first, in the strictest mode of them all. */
  among(origins: readonly (string | undefined)[]): Site | undefined {
    const sites = origins.flatMap((origin) => this.settings.site(origin) ?? []);
    const [nearest] = sites;
    if (!nearest) return undefined;
    const mode = sites.map((site) => site.mode).reduce(stricterMode);
    return mode === nearest.mode ? nearest : { ...nearest, mode };
  }

  async ofFrame(tabId: number, frameId: number, initiator?: string): Promise<Site | undefined> {
    let info = await this.info(tabId);
    if (frameId >= 0 && !info.frames.has(frameId)) info = await this.info(tabId, true);
    return this.among([originOf(initiator), ...ancestry(info, frameId), info.frames.get(0)?.origin]);
  }

  /** Whether the document that made a request is still there. Without its id, whether the tab is. */
  async isAlive(tabId: number, documentId: string | undefined): Promise<boolean> {
    const holds = ({ frames }: TabInfo): boolean =>
      [...frames.values()].some((frame) => !documentId || frame.documentId === documentId);
    return tabId < 0 || holds(await this.info(tabId)) || holds(await this.info(tabId, true));
  }

  /** The tab's own site, or else that of a chat embedded in it. Read afresh: Firefox can report a commit late. */
  async ofTab(tabId: number): Promise<{ site: Site; frameId: number } | undefined> {
    const { frames } = await this.info(tabId, true);
    for (const [frameId, frame] of [...frames].sort(([a], [b]) => a - b)) {
      const site = this.settings.site(frame.origin);
      if (site) return { site, frameId };
    }
    return undefined;
  }

  /** The open tabs that show this site, the one used last first. */
  async showing(origin: string): Promise<number[]> {
    const tabs = await browser.tabs.query({});
    return tabs
      .filter((tab) => originOf(tab.pendingUrl ?? tab.url) === origin)
      .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
      .flatMap((tab) => tab.id ?? []);
  }

  private async read(tabId: number): Promise<TabInfo> {
    if (tabId < 0) return { incognito: false, frames: new Map() };
    const [tab, frames] = await Promise.all([
      browser.tabs.get(tabId).catch(() => undefined),
      browser.webNavigation.getAllFrames({ tabId }).catch(() => undefined),
    ]);
    if (tab) this.isPrivate.set(tabId, tab.incognito);
    return {
      // A tab that closed unseen may have been private.
      incognito: this.isPrivate.get(tabId) ?? true,
      frames: new Map(
        (frames ?? []).map((frame) => [
          frame.frameId,
          {
            origin: originOf(frame.url),
            parentId: frame.parentFrameId,
            documentId: (frame as { documentId?: string }).documentId,
          },
        ]),
      ),
    };
  }
}
