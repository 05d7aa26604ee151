import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import {
  FIREFOX_EXTENSION_ORIGIN,
  firefoxExtensionPrefs,
  openExtensionPage,
} from '../../src/demo/browsers/extension-page';
import { PATIENCE_MS, until } from '../../src/demo/browsers/until';
import { type Driver, type DriverOptions, VIEWPORT } from './driver';
import { RECORD_FIREFOX_LOOKUPS } from './lookups';
import { listen } from './loopback';

/** Automation switches these off; users have them on. */
const AS_USERS_HAVE_IT = {
  'dom.disable_open_during_load': true,
  'network.http.speculative-parallel-limit': 20,
};

/** Work that a fresh profile does at start, which only costs the tests time. */
const NO_HOUSEKEEPING = {
  'browser.newtab.preload': false,
  'browser.ml.enable': false,
  'browser.translations.enable': false,
  'browser.topsites.contile.enabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
  // A site's process outlives its last tab, so that the next test need not start one.
  'dom.ipc.processReuse.unusedGraceMs': 60_000,
  'dom.ipc.processCount.webIsolated': 1,
  'dom.ipc.processCount': 1,
  'layout.frame_rate': 20,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'toolkit.cosmeticAnimations.enabled': false,
  'ui.prefersReducedMotion': 1,
};

interface BidiConnection {
  // biome-ignore lint/suspicious/noExplicitAny: Puppeteer does not export the types of raw BiDi commands.
  send(method: string, parameters: object): Promise<{ result: any }>;
}

/** Evaluates in the browser's own window, where `Services` and `WebExtensionPolicy` exist. The result travels as JSON. */
async function privileged(browser: Browser, expression: string): Promise<unknown> {
  const { connection } = browser as unknown as { connection: BidiConnection };
  const tree = await connection.send('browsingContext.getTree', { 'moz:scope': 'chrome', maxDepth: 0 });
  const { result } = await connection.send('script.evaluate', {
    expression: `(async () => JSON.stringify(await (${expression})) ?? 'null')()`,
    target: { context: tree.result.contexts[0].context },
    awaitPromise: true,
  });
  if (result.type === 'exception') throw new Error(result.exceptionDetails.text);
  return JSON.parse(result.result.value);
}

const LEAVE_POPUP_WINDOW = `Services.wm.getMostRecentBrowserWindow().toolbar.visible ||
  (BrowserWindowTracker.getTopWindow({ allowPopups: false }).focus(), false)`;

/** The driver adds a tab to the window used last, even to the approval window while that is closing. */
async function newPage(browser: Browser): Promise<Page> {
  await until(() => privileged(browser, LEAVE_POPUP_WINDOW), 'a window with tabs to have the focus');
  return browser.newPage();
}

/** A temporary add-on is gone after a restart. One in the profile stays, but only ESR runs it unsigned. */
function installInProfile(extensionDir: string, id: string, profileDir: string): void {
  const target = join(profileDir, 'extensions', `${id}.xpi`);
  if (statSync(target, { throwIfNoEntry: false })) return;
  const files = readdirSync(extensionDir, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(extensionDir, path)).isFile())
    .map((path) => [path.replaceAll('\\', '/'), readFileSync(join(extensionDir, path))]);
  mkdirSync(join(profileDir, 'extensions'), { recursive: true });
  writeFileSync(target, zipSync(Object.fromEntries(files), { level: 0 }));
}

export async function launchFirefox(options: DriverOptions): Promise<Driver> {
  const { extensionDir, profileDir, keepsProfile } = options;
  const manifest = extensionDir && JSON.parse(readFileSync(join(extensionDir, 'manifest.json'), 'utf8'));
  const id: string = manifest?.browser_specific_settings.gecko.id ?? '';
  const isRestart = existsSync(join(profileDir, 'prefs.js'));
  if (extensionDir && keepsProfile) installInProfile(extensionDir, id, profileDir);

  // Every name resolves to loopback, so Firefox's calls home are given a port of ours that hangs up.
  const deadEnd = await listen(createServer((socket) => socket.destroy()));
  const browser = await puppeteer
    .launch({
      browser: 'firefox',
      executablePath: options.executablePath,
      userDataDir: profileDir,
      headless: options.headless,
      defaultViewport: null,
      acceptInsecureCerts: options.httpsPort !== undefined,
      // Reporting each request to the driver would cost more than the request.
      networkEnabled: false,
      timeout: 3 * PATIENCE_MS,
      args: [
        '--remote-allow-system-access',
        `--width=${VIEWPORT.width}`,
        `--height=${VIEWPORT.height + 90}`,
        ...options.args,
      ],
      extraPrefsFirefox: {
        'network.dns.forceResolve': '127.0.0.1',
        'network.socket.forcePort': `80=${options.httpPort ?? deadEnd.port};443=${options.httpsPort ?? deadEnd.port}`,
        'network.proxy.type': 0,
        'network.trr.mode': 5,
        'network.dns.native_https_query': false,
        'network.dns.notifyResolution': options.recordLookups,
        // WebRTC may reach the sink, and announces nothing on the local network.
        'media.peerconnection.ice.loopback': true,
        'media.peerconnection.ice.obfuscate_host_addresses': false,
        'dom.security.https_first': false,
        'extensions.autoDisableScopes': 0,
        'xpinstall.signatures.required': false,
        ...firefoxExtensionPrefs(id),
        ...NO_HOUSEKEEPING,
        ...options.prefs,
      },
    })
    .catch(async (error) => {
      await deadEnd.close();
      throw error;
    });
  const close = () => browser.close().finally(deadEnd.close);
  const extension = `WebExtensionPolicy.getByID(${JSON.stringify(id)})?.extension`;
  try {
    // Set after the start, because the remote agent overrides a preference that merely has its default value.
    // After a restart that would undo what the extension has set.
    const restored = Object.entries(AS_USERS_HAVE_IT).filter(
      ([name]) => !isRestart && !(name in options.prefs),
    );
    await privileged(
      browser,
      `${JSON.stringify(restored)}.forEach(([name, value]) =>
        Services.prefs[typeof value === 'boolean' ? 'setBoolPref' : 'setIntPref'](name, value))`,
    );
    if (options.recordLookups) await privileged(browser, RECORD_FIREFOX_LOOKUPS);
    if (extensionDir && !keepsProfile) await browser.installExtension(extensionDir);
    if (extensionDir)
      await until(() => privileged(browser, `Boolean(${extension})`), 'the extension to start');
  } catch (error) {
    await close();
    throw error;
  }
  return {
    extensionOrigin: extensionDir ? FIREFOX_EXTENSION_ORIGIN : '',
    privileged: (expression) => privileged(browser, expression),
    newPage: () => newPage(browser),
    pages: () => browser.pages(),
    openExtensionPage: (url) => openExtensionPage(browser, url),
    lookups: () => privileged(browser, 'window.sluiceLookups') as Promise<string[]>,
    stopBackground: async () => {
      await privileged(
        browser,
        `${extension}.terminateBackground({ ignoreDevToolsAttached: true, disableResetIdleForTest: true })`,
      );
    },
    close,
  };
}
