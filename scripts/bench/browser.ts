import { readFileSync, rmSync } from 'node:fs';
import { parse } from 'yaml';
import { BROWSERS, type BrowserKind, launch, startSink, startSite } from '../../test/harness';
import { writeIdleExtension } from './browser/idle-extension';
import type { Comparison } from './browser/pairs';
import {
  allowedImages,
  grantImageHosts,
  IMAGES,
  pageLoad,
  type Rig,
  streaming,
  TOKENS,
} from './browser/workloads';

/** How long the servers wait before each answer, in milliseconds. */
const DISTANCES = { 'on loopback': 0, '40 ms away': 40 };
const SETTLE_MS: number = parse(readFileSync(new URL('../../rules/settings.yaml', import.meta.url), 'utf8'))
  .tuning.settleMs;
const NAME_WIDTH = 48;

function print(name: string, target: number, { plain, sluice, ratio, quartiles, pairs }: Comparison): void {
  const spread = quartiles.map((each) => each.toFixed(2)).join(' to ');
  console.log(
    `  ${name.padEnd(NAME_WIDTH)} ${ratio.toFixed(2)}  (target ${target}; quartiles ${spread}; ` +
      `${sluice.toFixed(0)} ms against ${plain.toFixed(0)} ms; ${pairs} pairs)`,
  );
}

/** What any extension pays that watches requests: the least that Sluice could cost. */
async function pageLoadWithIdleListener(kind: BrowserKind, rig: Rig): Promise<Comparison> {
  const extension = writeIdleExtension(kind);
  const idle = await launch(kind, { extension, unobserved: true });
  try {
    return await pageLoad({ ...rig, browsers: { ...rig.browsers, sluice: idle } }, 0);
  } finally {
    await idle.close();
    rmSync(extension, { recursive: true });
  }
}

async function benchOne(kind: BrowserKind): Promise<void> {
  const rig: Rig = {
    browsers: {
      plain: await launch(kind, { extension: false, unobserved: true }),
      sluice: await launch(kind, { unobserved: true }),
    },
    chat: await startSite(),
    other: await startSite({}, { host: 'news.test' }),
    sink: await startSink(),
  };
  const browsers = Object.values(rig.browsers);
  const closeTabs = (): Promise<unknown> => Promise.all(browsers.map((browser) => browser.closeTabs()));
  try {
    console.log(`\n${kind}, with Sluice against without`);
    await rig.browsers.sluice.sluice.protect(rig.chat.origin, { profile: 'deerflow' });
    await closeTabs();
    for (const [where, latency] of Object.entries(DISTANCES)) {
      const load = await pageLoad(rig, latency);
      print(`Page load on an unprotected site, ${where}`, 1.03, load);
      console.log(`    scripts injected there: ${load.injected}`);
    }
    print('The same on loopback, with an idle listener', 1.03, await pageLoadWithIdleListener(kind, rig));
    print(`Main thread, ${TOKENS.toLocaleString('en')} streamed tokens`, 1.05, await streaming(rig));
    print('The same from the AI SDK, with no profile', 1.05, await streaming(rig, 'ai-sdk'));
    await grantImageHosts(rig);
    for (const [where, latency] of Object.entries(DISTANCES)) {
      const images = await allowedImages(rig, latency);
      print(`${IMAGES} allowed images, ${where}`, 1.5, images);
      const without = ((images.sluice - SETTLE_MS) / images.plain).toFixed(2);
      console.log(`    this includes ${SETTLE_MS} ms of settling; without it, ${without}`);
    }
  } finally {
    await Promise.all([...browsers, rig.chat, rig.other, rig.sink].map((each) => each.close()));
  }
}

/** What Sluice costs a browser, as ratios to the same browser without it. Needs the built extension. */
export async function benchBrowser(): Promise<void> {
  for (const kind of BROWSERS) await benchOne(kind);
}
