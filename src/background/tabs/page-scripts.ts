import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import type { FrameConfig } from '../../protocol/frame-messages';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from './tab-sites';
import { sendToFrame } from './tell-frame';

const SCRIPTS = [
  { id: 'content', file: 'content-script.js', world: 'ISOLATED' },
  { id: 'page', file: 'page-script.js', world: 'MAIN' },
] as const;

interface Needs {
  settings: SettingsStore;
  tabs: TabSites;
  ready(): Promise<unknown>;
}

/** Puts Sluice's scripts into protected sites, and into no other. */
export class PageScripts {
  private lastApplied?: { origins: string[]; configs: string };

  constructor(
    private readonly needs: Needs,
    private readonly patternsHavePorts: boolean,
  ) {
    // No pattern can say "another site's frame inside a protected one".
    browser.webNavigation.onCommitted.addListener(async ({ tabId, frameId, url }) => {
      if (frameId === 0 || !originOf(url)) return;
      await needs.ready();
      const { settings, tabs } = needs;
      if (settings.effective.sites.length === 0 || settings.site(originOf(url))) return;
      if (await tabs.ofFrame(tabId, frameId)) await inject(tabId, frameId);
    });
  }

  config(site: Site | undefined): FrameConfig {
    return { site, profile: this.needs.settings.profileOf(site) };
  }

  async apply(): Promise<void> {
    const { sites, profiles } = this.needs.settings.effective;
    const origins = sites.map((site) => site.origin);
    const configs = JSON.stringify([sites, profiles]);
    if (configs === this.lastApplied?.configs) return;
    await this.register(origins);
    const touched = new Set([...origins, ...(this.lastApplied?.origins ?? [])]);
    this.lastApplied = { origins, configs };
    if (touched.size === 0) return;
    const tabs = await browser.tabs.query({ discarded: false });
    const updates = Promise.all(tabs.map(({ id = -1 }) => this.updateTab(id, touched)));
    // A frozen tab answers only when it thaws.
    await Promise.race([updates, new Promise((resolve) => setTimeout(resolve, 1_000))]);
  }

  private async register(origins: readonly string[]): Promise<void> {
    const matches = [...new Set(origins.map((origin) => this.patternFor(origin)))].sort();
    const registered = await browser.scripting.getRegisteredContentScripts();
    const scripts = SCRIPTS.map(({ id, file, world }) => ({
      ...{ id, world, matches, js: [file] },
      runAt: 'document_start' as const,
      allFrames: true,
      matchOriginAsFallback: true,
    }));
    if (matches.length === 0) {
      if (registered.length > 0) await browser.scripting.unregisterContentScripts();
    } else if (registered.length === 0) await browser.scripting.registerContentScripts(scripts);
    else if (registered.some((script) => script.matches?.toSorted().join() !== matches.join())) {
      await browser.scripting.updateContentScripts(scripts);
    }
  }

  /** Firefox matches no pattern that has a port (bug 1362809). On other ports the scripts stand down. */
  private patternFor(origin: string): string {
    const { protocol, hostname, port } = new URL(origin);
    const defaultPort = protocol === 'https:' ? '443' : '80';
    return `${protocol}//${hostname}${this.patternsHavePorts ? `:${port || defaultPort}` : ''}/*`;
  }

  /** Covers the tabs that were open before their site was protected, or before Sluice was updated. */
  private async updateTab(tabId: number, touched: ReadonlySet<string>): Promise<void> {
    const { frames } = await this.needs.tabs.info(tabId);
    if (![...frames.values()].some((frame) => touched.has(frame.origin ?? ''))) return;
    await Promise.all(
      [...frames.keys()].map(async (frameId) => {
        const site = await this.needs.tabs.ofFrame(tabId, frameId);
        // A busy or frozen frame answers late. Only one with no script rejects.
        await sendToFrame({ tabId, frameId }, 'config', this.config(site)).catch(
          () => site && inject(tabId, frameId),
        );
      }),
    );
  }
}

async function inject(tabId: number, frameId: number): Promise<void> {
  const target = { tabId, frameIds: [frameId] };
  // An error page, or a frame that has gone, takes no script. The floor holds without one.
  await Promise.allSettled(
    SCRIPTS.map(({ file, world }) =>
      browser.scripting.executeScript({ target, world, files: [file], injectImmediately: true }),
    ),
  );
}
