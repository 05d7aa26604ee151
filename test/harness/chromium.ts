import { join } from 'node:path';
import { type BrowserContext, chromium } from 'playwright-core';
import { chromiumExtensionId } from '../../src/node/browsers/chromium-extension-id';
import { PATIENCE_MS, until } from '../../src/node/browsers/until';
import { type Driver, type DriverOptions, VIEWPORT } from './driver';
import { lookupsInNetLog } from './lookups';

/** Test names resolve to loopback and no other name resolves at all. */
const RESOLVER_RULES = [
  'MAP *.test 127.0.0.1',
  'MAP *.localhost 127.0.0.1',
  'MAP localhost 127.0.0.1',
  'MAP * ~NOTFOUND',
  'EXCLUDE 127.0.0.1',
].join(', ');

/** Playwright's defaults that would make the browser behave unlike a user's. */
const UNWANTED_DEFAULTS = [
  '--disable-extensions',
  '--disable-prompt-on-repost',
  '--disable-popup-blocking',
  '--disable-back-forward-cache',
];

/** Only the last `--disable-features` counts, so this also names what Playwright needs to have off. */
const DISABLED_FEATURES = [
  ...[
    'AvoidUnnecessaryBeforeUnloadCheckSync',
    'AvoidCorsURLLoaderRestartOnRedirect',
    'DestroyProfileOnBrowserClose',
  ],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'PaintHolding', 'ThirdPartyStoragePartitioning'],
  // Calls home.
  ...[
    'AimEnabled',
    'LensOverlay',
    'MediaRouter',
    'NetworkTimeServiceQuerying',
    'OptimizationHints',
    'PreconnectToSearch',
  ],
  // Processes for a toolbar that nobody sees, which only cost the tests time.
  ...['InitialWebUI', 'PreloadTopChromeWebUI', 'SpareRendererForSitePerProcess', 'WebUIReloadButton'],
  ...['WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'WebUIOmniboxPopup'],
];

async function stopServiceWorker(context: BrowserContext, origin: string): Promise<void> {
  const page = context.pages().find((each) => each.url().startsWith(origin)) ?? (await context.newPage());
  const session = await context.newCDPSession(page);
  let version: { versionId: string; runningStatus: string } | undefined;
  let stopped = false;
  session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
    for (const each of versions.filter(({ scriptURL }) => scriptURL.startsWith(origin))) {
      version = each;
      stopped ||= each.runningStatus === 'stopped';
    }
  });
  await session.send('ServiceWorker.enable');
  const { versionId } = await until(() => version, "the extension's service worker");
  await session.send('ServiceWorker.stopWorker', { versionId });
  await until(() => stopped, 'the service worker to stop');
  await session.detach();
}

export async function launchChromium(options: DriverOptions): Promise<Driver> {
  const { extensionDir } = options;
  const netLog = join(options.profileDir, 'net-log.json');
  const context = await chromium.launchPersistentContext(options.profileDir, {
    executablePath: options.executablePath,
    headless: options.headless,
    viewport: VIEWPORT,
    ignoreDefaultArgs: UNWANTED_DEFAULTS,
    args: [
      `--host-resolver-rules=${RESOLVER_RULES}`,
      '--no-proxy-server',
      '--disable-quic',
      '--disable-gpu',
      `--disable-features=${DISABLED_FEATURES}`,
      // Without local candidates, WebRTC announces nothing on the local network.
      '--webrtc-ip-handling-policy=default_public_interface_only',
      '--force-webrtc-ip-handling-policy=default_public_interface_only',
      ...(options.recordLookups ? [`--log-net-log=${netLog}`] : []),
      ...(extensionDir
        ? [`--disable-extensions-except=${extensionDir}`, `--load-extension=${extensionDir}`]
        : ['--disable-extensions']),
      ...options.args,
    ],
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const extensionOrigin = extensionDir ? `chrome-extension://${chromiumExtensionId(extensionDir)}` : '';
  return {
    extensionOrigin,
    context,
    newPage: () => context.newPage(),
    pages: async () => context.pages(),
    openExtensionPage: async (url) => {
      const page = await context.newPage();
      // The first attempts fail while the extension is still being loaded.
      await until(() => page.goto(url).then(() => true), url);
      return page;
    },
    lookups: async () => lookupsInNetLog(netLog),
    stopBackground: () => stopServiceWorker(context, extensionOrigin),
    close: () => context.close(),
  };
}
