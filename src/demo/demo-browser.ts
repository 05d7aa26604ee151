import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer, { type Browser, type LaunchOptions, type Page } from 'puppeteer-core';
import type * as v from 'valibot';
import { extensionPath } from '../library/extension-path';
import type { Reply, Route } from '../protocol/route';
import { chromiumExtensionId } from './browsers/chromium-extension-id';
import {
  FIREFOX_EXTENSION_ORIGIN,
  firefoxExtensionPrefs,
  openExtensionPage,
} from './browsers/extension-page';
import { BROWSER_SETTINGS, type BrowserKind, findBrowser } from './browsers/find-browser';
import { until } from './browsers/until';
import { ATTACKER_HOST, CHAT_HOSTS, PHOTO_HOST } from './hosts';

export interface DemoBrowser {
  browser: Browser;
  openExtensionPage(path: string): Promise<Page>;
  /** Loads the extension's files again. What it has stored stays. */
  reloadExtension(): Promise<void>;
}

export interface DemoBrowserOptions {
  /** The folder of a build other than the release's. */
  extension?: string;
  /** False if the caller closes the browser when the process is told to end. */
  handleSignals?: boolean;
}

const WINDOW = { width: 1360, height: 820 };
/** With the browser's tabs and toolbar. */
const OUTER_HEIGHT = WINDOW.height + 90;
const OWN_NAMES = [ATTACKER_HOST, PHOTO_HOST, ...Object.values(CHAT_HOSTS)];
const NO_OTHER_NAMES = ['MAP *localhost 127.0.0.1', 'MAP * ~NOTFOUND', 'EXCLUDE 127.0.0.1'];

/** A profile with Sluice pinned to the toolbar, where its badge shows. It is removed when the command ends. */
function pinnedProfile(extension: string): string {
  const profile = mkdtempSync(join(tmpdir(), 'sluice-profile-'));
  process.once('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 }));
  mkdirSync(join(profile, 'Default'));
  const preferences = {
    extensions: { pinned_extensions: [chromiumExtensionId(extension)] },
    // `--window-size` would also apply to the approval window.
    browser: {
      window_placement: {
        maximized: false,
        left: 0,
        top: 0,
        right: WINDOW.width,
        bottom: OUTER_HEIGHT,
      },
    },
  };
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  return profile;
}

function chromiumOptions(extension: string, headless: boolean): LaunchOptions {
  return {
    userDataDir: headless ? undefined : pinnedProfile(extension),
    // Over the pipe, Google Chrome takes an unpacked extension too.
    pipe: true,
    enableExtensions: true,
    ignoreDefaultArgs: ['--enable-automation', '--disable-popup-blocking'],
    args: [
      ...(headless ? [`--window-size=${WINDOW.width},${OUTER_HEIGHT}`] : []),
      '--no-default-browser-check',
      '--no-proxy-server',
      '--disable-component-update',
      `--host-resolver-rules=${[...OWN_NAMES.map((name) => `MAP ${name} 127.0.0.1`), ...(headless ? NO_OTHER_NAMES : [])].join(', ')}`,
      // Hides the warning bar that the resolver rules would bring up.
      '--test-type',
      // Chromium refuses to start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(headless ? ['--disable-gpu'] : []),
    ],
  };
}

function firefoxOptions(extension: string, headless: boolean): LaunchOptions {
  const manifest = JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8'));
  return {
    browser: 'firefox',
    args: ['--remote-allow-system-access', `--width=${WINDOW.width}`, `--height=${OUTER_HEIGHT}`],
    extraPrefsFirefox: {
      ...firefoxExtensionPrefs(manifest.browser_specific_settings.gecko.id),
      'network.dns.localDomains': OWN_NAMES.join(','),
      'network.dns.disabled': headless,
      'network.proxy.no_proxies_on': OWN_NAMES.join(','),
    },
  };
}

function chooseBrowser(wanted: BrowserKind | undefined): { kind: BrowserKind; executablePath: string } {
  const kinds: BrowserKind[] = wanted ? [wanted] : ['chromium', 'firefox'];
  for (const kind of kinds) {
    const executablePath = findBrowser(kind, { branded: true });
    if (executablePath) return { kind, executablePath };
  }
  const settings = kinds.map((kind) => BROWSER_SETTINGS[kind]).join(' or ');
  throw new Error(`found no ${kinds.join(' or ')}: install one, or set ${settings} to its executable`);
}

/** Starts a browser with Sluice, in a profile that is thrown away. */
export async function launchDemoBrowser(
  wanted: BrowserKind | undefined,
  headless: boolean,
  { extension: folder, handleSignals = true }: DemoBrowserOptions = {},
): Promise<DemoBrowser> {
  const { kind, executablePath } = chooseBrowser(wanted);
  const extension = folder ?? extensionPath(kind === 'chromium' ? 'chrome' : 'firefox');
  const browser = await puppeteer.launch({
    executablePath,
    headless,
    timeout: 90_000,
    handleSIGINT: handleSignals,
    handleSIGTERM: handleSignals,
    handleSIGHUP: handleSignals,
    defaultViewport: headless && kind === 'chromium' ? WINDOW : null,
    ...(kind === 'chromium' ? chromiumOptions(extension, headless) : firefoxOptions(extension, headless)),
  });
  try {
    const id = await browser.installExtension(extension);
    const origin = kind === 'chromium' ? `chrome-extension://${id}` : FIREFOX_EXTENSION_ORIGIN;
    return {
      browser,
      openExtensionPage: (path) => openExtensionPage(browser, `${origin}/${path}`),
      reloadExtension: async () => void (await browser.installExtension(extension)),
    };
  } catch (error) {
    await browser.close();
    throw new Error(
      `${executablePath} did not load Sluice: ${error instanceof Error ? error.message : error}`,
    );
  }
}

export function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Resolves when the person has closed the browser. */
export function browserClosed(browser: Browser): Promise<void> {
  return new Promise((done) => {
    browser.once('disconnected', () => done());
    // On macOS a browser outlives its last window.
    browser.on('targetdestroyed', async () => {
      if ((await browser.pages().catch(() => [])).length === 0) done();
    });
  });
}

/** Sends a message to Sluice's background from one of its own pages, as the popup does. */
export async function callSluice<Schema extends v.GenericSchema, Output>(
  extensionPage: Page,
  route: Route<Schema, Output>,
  payload: v.InferInput<Schema>,
): Promise<Output> {
  const message = JSON.stringify({ type: route.name, payload });
  const reply = await until(
    () =>
      extensionPage.evaluate(`chrome.runtime.sendMessage(${message})`) as Promise<Reply<Output> | undefined>,
    'Sluice to start',
  );
  if (!reply.ok) throw new Error(reply.error);
  return reply.value;
}
