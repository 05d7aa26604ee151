import { join } from 'node:path';
import { type BrowserContext, chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { chromiumExtensionId } from '../../src/demo/browsers/chromium-extension-id';
import { PATIENCE_MS, until } from '../../src/demo/browsers/until';
import { type Driver, type DriverOptions, VIEWPORT } from './driver';
import { lookupsInNetLog } from './lookups';
import type { DriverPage } from './tab';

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

const netLogOf = ({ profileDir }: DriverOptions): string => join(profileDir, 'net-log.json');

function argsOf(options: DriverOptions): string[] {
  const { extensionDir, httpPort, httpsPort } = options;
  const mapped = [
    httpPort && `MAP *.test:80 127.0.0.1:${httpPort}`,
    httpsPort && `MAP *:443 127.0.0.1:${httpsPort}`,
  ];
  return [
    `--host-resolver-rules=${[...mapped.filter(Boolean), RESOLVER_RULES].join(', ')}`,
    ...(httpsPort ? ['--ignore-certificate-errors'] : []),
    '--no-proxy-server',
    '--disable-quic',
    '--disable-gpu',
    // Drawing the tab strip's animations in software takes time from the tests.
    '--animation-duration-scale=0',
    '--wm-window-animations-disabled',
    '--force-prefers-reduced-motion',
    `--disable-features=${DISABLED_FEATURES}`,
    // Without local candidates, WebRTC announces nothing on the local network.
    '--webrtc-ip-handling-policy=default_public_interface_only',
    '--force-webrtc-ip-handling-policy=default_public_interface_only',
    ...(options.recordLookups ? [`--log-net-log=${netLogOf(options)}`] : []),
    ...(extensionDir
      ? [`--disable-extensions-except=${extensionDir}`, `--load-extension=${extensionDir}`]
      : ['--disable-extensions']),
    ...options.args,
  ];
}

function extensionOriginOf({ extensionDir }: DriverOptions): string {
  return extensionDir ? `chrome-extension://${chromiumExtensionId(extensionDir)}` : '';
}

async function showExtensionPage(page: DriverPage, url: string): Promise<DriverPage> {
  // The first attempts fail while the extension is still being loaded.
  await until(() => page.goto(url).then(() => true), url);
  return page;
}

export async function launchChromium(options: DriverOptions): Promise<Driver> {
  const context = await chromium.launchPersistentContext(options.profileDir, {
    executablePath: options.executablePath,
    headless: options.headless,
    viewport: VIEWPORT,
    ignoreDefaultArgs: UNWANTED_DEFAULTS,
    args: argsOf(options),
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const extensionOrigin = extensionOriginOf(options);
  return {
    extensionOrigin,
    context,
    newPage: () => context.newPage(),
    pages: async () => context.pages(),
    openExtensionPage: async (url) => showExtensionPage(await context.newPage(), url),
    lookups: async () => lookupsInNetLog(netLogOf(options)),
    stopBackground: () => stopServiceWorker(context, extensionOrigin),
    close: () => context.close(),
  };
}

/** Playwright has each request reported to it, which costs more than the request. Puppeteer can do without. */
export async function launchUnobservedChromium(options: DriverOptions): Promise<Driver> {
  const browser = await puppeteer.launch({
    executablePath: options.executablePath,
    userDataDir: options.profileDir,
    headless: options.headless,
    defaultViewport: VIEWPORT,
    networkEnabled: false,
    targetFilter: (target) => target.type() !== 'service_worker',
    ignoreDefaultArgs: UNWANTED_DEFAULTS,
    args: ['--no-sandbox', ...argsOf(options)],
  });
  return {
    extensionOrigin: extensionOriginOf(options),
    newPage: () => browser.newPage(),
    pages: () => browser.pages(),
    openExtensionPage: async (url) => showExtensionPage(await browser.newPage(), url),
    lookups: async () => lookupsInNetLog(netLogOf(options)),
    stopBackground: () => Promise.reject(new Error('An unobserved browser has no hold on its background.')),
    close: () => browser.close(),
  };
}
