import { resolve } from 'node:path';
import type { Page } from 'puppeteer-core';
import { runnerImport } from 'vite';
import type { BrowserKind } from '../../src/demo/browsers/find-browser';
import { browserClosed, callSluice, type DemoBrowser, launchDemoBrowser } from '../../src/demo/demo-browser';
import type { DemoServer } from '../../src/demo/demo-server';
import { SIDES } from '../../src/demo/wire';
import { messageOf } from '../../src/policy/explain-issues';
import { protectSite } from '../../src/protocol/ui-routes';
import { folderOf, type Part } from './parts';

export interface PreviewOptions {
  browser: BrowserKind;
  scene: string;
  headless: boolean;
}

/** Milliseconds between two pieces of an answer. Quick, since each reload plays the scene again. */
const PACE = 8;

export class LaunchError extends Error {}

/** The browser and the demo's server, showing the latest builds. */
export class Preview {
  private demo?: DemoBrowser;
  private server?: DemoServer;
  private closing?: Promise<void>;
  /** Kept over restarts of the server, since the port is part of the origin that is protected. */
  private port = 0;

  constructor(
    private readonly options: PreviewOptions,
    private readonly onClosed: () => void,
  ) {}

  /** Opens the browser on the first call, and reloads these parts and the chat on later ones. */
  async show(parts: ReadonlySet<Part>): Promise<void> {
    const server = this.server && !parts.has('demo') ? this.server : await this.restartServer();
    const demo = this.demo ?? (await this.launch());
    const isFirst = demo !== this.demo;
    this.demo = demo;
    const tabs = await openTabs(demo);
    const reloads = parts.has('extension') && !isFirst;
    const chats = tabs.filter(({ url }) => SIDES.some((side) => server.origins[side] === url.origin));
    // Opened first: reloading closes the extension's pages, and the browser would end with its last tab.
    if (chats.length === 0) {
      const url = new URL(server.sceneUrl('protected', this.options.scene));
      chats.push({ page: await demo.browser.newPage(), url });
    }
    if (reloads) await demo.reloadExtension();
    await protect(demo, server.origins.protected);
    for (const { page, url } of chats) {
      // A thread's own address would show its history. A new thread plays the scene again.
      await page.goto(url.href.replace(/\/chats\/[^/?]+/, '/chats/new'));
    }
    if (isFirst) {
      for (const page of await demo.browser.pages()) if (page !== chats[0]?.page) await page.close();
    }
    if (reloads) {
      for (const { page, url } of tabs.filter(({ url }) => isLastingExtensionPage(url))) {
        await page.close().catch(() => {});
        await demo.openExtensionPage(url.pathname.slice(1) + url.hash);
      }
    }
    const front = chats.find(({ visible }) => visible);
    if (!tabs.some(({ url, visible }) => visible && isLastingExtensionPage(url))) {
      await (front ?? chats[0])?.page.bringToFront();
    }
  }

  async close(): Promise<void> {
    this.server?.close();
    // A second call would cut the connection while the browser is still cleaning up.
    this.closing ??= this.demo?.browser.close().catch(() => {});
    await this.closing;
  }

  private async launch(): Promise<DemoBrowser> {
    const { browser, headless } = this.options;
    const extension = folderOf('extension', browser);
    const demo = await launchDemoBrowser(browser, headless, { extension, handleSignals: false }).catch(
      (cause) => Promise.reject(new LaunchError(messageOf(cause))),
    );
    void browserClosed(demo.browser).then(this.onClosed);
    return demo;
  }

  /** The server's code is read anew, as the scenes are part of it. */
  private async restartServer(): Promise<DemoServer> {
    const { module } = await runnerImport<{ DemoServer: typeof DemoServer }>(
      resolve('src/demo/demo-server.ts'),
      { logLevel: 'silent' },
    );
    const server = new module.DemoServer(PACE, folderOf('demo', this.options.browser));
    if (this.server) server.own = this.server.own;
    this.server?.close();
    this.server = server;
    await server.start(this.port);
    this.port = Number(new URL(server.origins.protected).port);
    return server;
  }
}

interface OpenTab {
  page: Page;
  url: URL;
  visible?: boolean;
}

/** Asks each page itself, since Firefox does not report the address of an extension's page. */
async function openTabs({ browser }: DemoBrowser): Promise<OpenTab[]> {
  const asked = await Promise.allSettled(
    (await browser.pages()).map(async (page) => {
      const [href, visible] = (await page.evaluate('[location.href, !document.hidden]')) as [string, boolean];
      return { page, url: new URL(href), visible };
    }),
  );
  return asked.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}

/** The approval window is left out: the scene brings it back. */
function isLastingExtensionPage({ protocol, pathname }: URL): boolean {
  return protocol.endsWith('-extension:') && /^\/(?:options|popup|welcome)\.html$/.test(pathname);
}

/** Sluice answers once the floor is in force, so no chat loads before that. A site that is listed keeps its mode. */
async function protect(demo: DemoBrowser, address: string): Promise<void> {
  const control = await demo.openExtensionPage('manifest.json');
  try {
    await callSluice(control, protectSite, { address, profile: 'deerflow' });
  } finally {
    await control.close();
  }
}
