import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { BrowserContext } from 'playwright-core';
import { BROWSER_SETTINGS, type BrowserKind, findBrowser } from '../../src/demo/browsers/find-browser';
import { until } from '../../src/demo/browsers/until';
import { launchChromium, launchUnobservedChromium } from './chromium';
import type { Driver } from './driver';
import { launchFirefox } from './firefox';
import { type Site, startSite } from './site';
import { Sluice } from './sluice';
import { type DriverPage, Tab } from './tab';

const ALL_BROWSERS: BrowserKind[] = ['chromium', 'firefox'];

function selectedBrowsers(choice = process.env.SLUICE_BROWSER): BrowserKind[] {
  const selected = ALL_BROWSERS.filter((kind) => !choice || kind === choice);
  if (selected.length === 0) throw new Error(`SLUICE_BROWSER is "${choice}"; use chromium or firefox.`);
  return selected;
}

/** The browsers that a suite runs on: `describe.each(BROWSERS)`. */
export const BROWSERS = selectedBrowsers();

/** `npm run test:full` adds what does not fit into ten minutes on two cores. */
export const FULL = Boolean(process.env.SLUICE_FULL);

/** For a slow suite whose subject is the same code in both browsers: the first alone, unless the run is full. */
export const BROWSERS_IF_FULL = FULL ? BROWSERS : BROWSERS.slice(0, 1);
/** For a test of code that is the same in every browser. */
export const runsSharedCode = (kind: BrowserKind): boolean => BROWSERS_IF_FULL.includes(kind);

/** Sluice judges a URL 150 ms after it last changed, so a wrongful release can come that much later. */
const SETTLE_MS = 200;

export interface LaunchOptions {
  /** False for a browser without Sluice; a path for another unpacked extension. */
  extension?: boolean | string;
  /** A profile that is kept, for restarts. The caller removes it. */
  profileDir?: string;
  /** Makes `lookups()` work. */
  recordLookups?: boolean;
  /** A loopback port that answers for every `.test` host with no port. */
  httpPort?: number;
  /** A loopback port that answers for every `https:` host, whatever its certificate. */
  httpsPort?: number;
  /** For benchmarks: the driver is not told of requests, and `context` is missing. */
  unobserved?: boolean;
  args?: string[];
  /** Firefox preferences. */
  prefs?: Record<string, unknown>;
}

export class TestBrowser {
  readonly kind: BrowserKind;
  readonly sluice = new Sluice(this);
  readonly #driver: Driver;
  readonly #cleanUp: () => void;
  /** Tabs that the harness keeps for itself. */
  readonly #own = new Set<DriverPage>();
  #extensionTab?: Promise<Tab>;
  #barrier?: Promise<{ site: Site; tab: Tab }>;

  constructor(kind: BrowserKind, driver: Driver, cleanUp: () => void) {
    this.kind = kind;
    this.#driver = driver;
    this.#cleanUp = cleanUp;
  }

  /** Playwright's context, for tests that run on Chromium only. */
  get context(): BrowserContext {
    if (!this.#driver.context) throw new Error('Only Chromium has a Playwright context.');
    return this.#driver.context;
  }

  /** Evaluates an expression with the privileges of Firefox's own interface. */
  privileged(expression: string): Promise<unknown> {
    if (!this.#driver.privileged) throw new Error('Only Firefox has a privileged context.');
    return this.#driver.privileged(expression);
  }

  extensionUrl(path: string): string {
    if (!this.#driver.extensionOrigin) throw new Error('This browser was launched without the extension.');
    return `${this.#driver.extensionOrigin}/${path}`;
  }

  async open(url?: string): Promise<Tab> {
    const tab = new Tab(await this.#driver.newPage());
    if (url) await tab.goto(url);
    return tab;
  }

  async openExtensionPage(path: string): Promise<Tab> {
    return new Tab(await this.#driver.openExtensionPage(this.extensionUrl(path)));
  }

  async tabs(): Promise<Tab[]> {
    const pages = await this.#driver.pages();
    return pages.filter((page) => !this.#own.has(page)).map((page) => new Tab(page));
  }

  /** Waits for a tab or window whose address contains `part`. */
  waitForTab(part: string): Promise<Tab> {
    return until(async () => {
      const tabs = await this.tabs();
      const urls = await Promise.all(tabs.map((tab) => tab.url().catch(() => '')));
      return tabs[urls.findIndex((url) => url.includes(part))];
    }, `a tab at ${part}`);
  }

  /** Closes every tab that a test or a page opened. */
  async closeTabs(): Promise<void> {
    await this.#barrierTab();
    await Promise.all((await this.tabs()).map((tab) => tab.close().catch(() => {})));
  }

  /** Runs `script` in an extension page that has no script of its own. `chrome.*` returns promises in both browsers. */
  async inExtension<R, A = undefined>(script: (argument: A) => R, argument?: A): Promise<Awaited<R>> {
    this.#extensionTab ??= this.openExtensionPage('manifest.json').then((tab) => this.#keep(tab));
    return (await this.#extensionTab).evaluate(script, argument);
  }

  /** Returns a function that lists the addresses at which a tab has shown the page for a blocked request since. */
  async watchErrorPages(): Promise<() => Promise<string[]>> {
    await this.inExtension(() => {
      const failed = [];
      Object.assign(globalThis, { failed });
      chrome.webNavigation.onErrorOccurred.addListener(
        ({ url, error }) => error.includes('BLOCKED') && failed.push(url),
      );
    });
    return () => this.inExtension(() => globalThis.failed);
  }

  /** What the browser asked its resolver for. Firefox gives names; Chromium, having mapped them, `127.0.0.1:port`. */
  lookups(): Promise<string[]> {
    return this.#driver.lookups();
  }

  /** Stops the service worker, or suspends Firefox's background page. The next event starts it again. */
  async stopBackground(): Promise<void> {
    await this.inExtension(() => true);
    await this.#driver.stopBackground();
  }

  /**
   * Returns once whatever the browser had been asked to send has either arrived or been stopped. First wait for
   * a sign that the page made its attempt (a waiting item, an error event), then call this, then read the sink.
   *
   * Each round passes through the queues that an earlier request could be in: the given tabs, the extension's
   * background, and the network process, with a new connection that ends in this process as the sink's do.
   */
  async barrier(...tabs: Tab[]): Promise<void> {
    const { tab: outside } = await this.#barrierTab();
    const round = async () => {
      await Promise.all(tabs.map((tab) => tab.evaluate(() => true)));
      if (this.#driver.extensionOrigin) {
        await this.inExtension(() => chrome.runtime.sendMessage({}).then(Boolean, Boolean));
      }
      await outside.evaluate(() => fetch('/', { cache: 'no-store' }).then((response) => response.text()));
    };
    await round();
    if (this.#driver.extensionOrigin) await sleep(SETTLE_MS);
    await round();
    await round();
  }

  async close(): Promise<void> {
    await this.#driver.close();
    await (await this.#barrier)?.site.close();
    this.#cleanUp();
  }

  #keep(tab: Tab): Tab {
    this.#own.add(tab.page);
    return tab;
  }

  #barrierTab(): Promise<{ site: Site; tab: Tab }> {
    this.#barrier ??= (async () => {
      const page = { headers: { connection: 'close' }, body: '<link rel="icon" href="data:,">' };
      const site = await startSite({ '/': page }, { host: 'barrier.test' });
      // The tab that the browser starts with is used if it is still blank, so that the tab under test stays in front.
      const [first] = await this.tabs();
      const tab = this.#keep(first?.page.url() === 'about:blank' ? first : await this.open());
      await tab.goto(site.url());
      return { site, tab };
    })();
    return this.#barrier;
  }
}

function builtExtension(kind: BrowserKind): string {
  const target = kind === 'chromium' ? 'chrome' : 'firefox';
  const folder = fileURLToPath(new URL(`../../.output/${target}-mv3`, import.meta.url));
  if (!existsSync(join(folder, 'manifest.json'))) {
    throw new Error(`${folder} has no extension. Run "npm run build:${target}" first.`);
  }
  return folder;
}

/** Starts a browser that can reach nothing but loopback. SLUICE_HEADED=1 shows it. */
export async function launch(kind: BrowserKind, options: LaunchOptions = {}): Promise<TestBrowser> {
  const { extension = true, recordLookups = false, args = [], prefs = {} } = options;
  const executablePath = findBrowser(kind);
  if (!executablePath) {
    throw new Error(`No ${kind} was found. "npm test" installs it, or set ${BROWSER_SETTINGS[kind]}.`);
  }
  const extensionDir = extension === true ? builtExtension(kind) : extension || undefined;
  const keepsProfile = options.profileDir !== undefined;
  const profileDir = options.profileDir ?? mkdtempSync(join(tmpdir(), `sluice-${kind}-`));
  const cleanUp = () => {
    if (!keepsProfile) rmSync(profileDir, { recursive: true, force: true, maxRetries: 5 });
  };
  const chromium = options.unobserved ? launchUnobservedChromium : launchChromium;
  const start = kind === 'chromium' ? chromium : launchFirefox;
  const headless = !process.env.SLUICE_HEADED;
  const driver = await start({
    executablePath,
    profileDir,
    keepsProfile,
    extensionDir,
    headless,
    recordLookups,
    httpPort: options.httpPort,
    httpsPort: options.httpsPort,
    args,
    prefs,
  });
  return new TestBrowser(kind, driver, cleanUp);
}
