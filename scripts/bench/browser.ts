import { rmSync } from 'node:fs';
import { BROWSERS, type BrowserKind, launch, startSink, startSite } from '../../test/harness';
import { allowedImages, grantImageHosts, IMAGES, sourcedImages } from './browser/images';
import { clickedLink } from './browser/links';
import type { Comparison } from './browser/pairs';
import { pageLoad, type Rig, streaming, TOKENS } from './browser/workloads';
import { writeYardstick, YARDSTICKS } from './browser/yardstick';

/** How long the servers wait before each answer, in milliseconds. */
const DISTANCES = { 'on loopback': 0, '40 ms away': 40 };
const NAME_WIDTH = 48;

function print(name: string, { plain, sluice, ratio, quartiles, pairs }: Comparison, target?: number): void {
  const spread = quartiles.map((each) => each.toFixed(2)).join(' to ');
  console.log(
    `  ${name.padEnd(NAME_WIDTH)} ${ratio.toFixed(2)}  (${target ? `target ${target}; ` : ''}quartiles ${spread}; ` +
      `${sluice.toFixed(0)} ms against ${plain.toFixed(0)} ms; ${pairs} pairs)`,
  );
}

/** Gives `measure` a rig whose other side has the yardstick. */
async function againstYardstick(rig: Rig, measure: (against: Rig) => Promise<void>): Promise<void> {
  const { kind } = rig.browsers.sluice;
  const extension = writeYardstick(kind);
  const yardstick = await launch(kind, { extension, unobserved: true });
  try {
    console.log(`  The yardstick is ${YARDSTICKS[kind].name}.`);
    await measure({ ...rig, browsers: { ...rig.browsers, plain: yardstick } });
  } finally {
    await yardstick.close();
    rmSync(extension, { recursive: true });
  }
}

function printPageLoad(rig: Rig): Promise<void> {
  return againstYardstick(rig, async (against) => {
    for (const [where, latency] of Object.entries(DISTANCES)) {
      const load = await pageLoad(against, latency);
      print(`Unprotected page against the yardstick, ${where}`, load, 1.02);
      console.log(`    scripts injected there: ${load.injected}`);
    }
    const own = await pageLoad({ ...rig, browsers: { ...rig.browsers, sluice: against.browsers.plain } }, 0);
    print('The yardstick against no extension, on loopback', own);
  });
}

async function printImages(name: string, measure: (latency: number) => Promise<Comparison>): Promise<void> {
  for (const [where, latency] of Object.entries(DISTANCES))
    print(`${IMAGES} ${name} images, ${where}`, await measure(latency));
}

const WORKLOADS: Record<string, (rig: Rig) => Promise<void>> = {
  'page-load': printPageLoad,
  streaming: async (rig) => {
    print(`Main thread, ${TOKENS.toLocaleString('en')} streamed tokens`, await streaming(rig), 1.05);
    print('The same from the AI SDK, with no profile', await streaming(rig, 'ai-sdk'), 1.05);
  },
  links: async (rig) => {
    print('A click to a sourced link’s request', await clickedLink(rig, { isSourced: true, pressMs: 80 }));
    print('The same with a tap', await clickedLink(rig, { isSourced: true, pressMs: 0 }));
    print(
      'A click to a confirmation, against the request',
      await clickedLink(rig, { isSourced: false, pressMs: 80 }),
    );
    await againstYardstick(rig, async (against) => {
      print(
        'A sourced link against the yardstick',
        await clickedLink(against, { isSourced: true, pressMs: 80 }),
      );
    });
  },
  'sourced-images': (rig) => printImages('sourced', (latency) => sourcedImages(rig, latency)),
  'allowed-images': async (rig) => {
    await grantImageHosts(rig);
    await printImages('allowed', (latency) => allowedImages(rig, latency));
  },
};

async function benchOne(kind: BrowserKind, workloads: readonly string[], pairs?: number): Promise<void> {
  const rig: Rig = {
    browsers: {
      plain: await launch(kind, { extension: false, unobserved: true }),
      sluice: await launch(kind, { unobserved: true }),
    },
    chat: await startSite(),
    other: await startSite({}, { host: 'news.test' }),
    sink: await startSink(),
    pairs,
  };
  const browsers = Object.values(rig.browsers);
  try {
    console.log(`\n${kind}, with Sluice against without`);
    await rig.browsers.sluice.sluice.protect(rig.chat.origin, { profile: 'deerflow' });
    await Promise.all(browsers.map((browser) => browser.closeTabs()));
    for (const name of workloads) await WORKLOADS[name]?.(rig);
  } finally {
    await Promise.all([...browsers, rig.chat, rig.other, rig.sink].map((each) => each.close()));
  }
}

/**
 * What Sluice costs a browser. Needs the built extension. `choices` narrows the run: the names of workloads and of
 * browsers, and `pairs=N`.
 */
export async function benchBrowser(choices: readonly string[] = []): Promise<void> {
  const workloads = Object.keys(WORKLOADS);
  const names = [...workloads, ...BROWSERS];
  const count = choices.find((choice) => /^pairs=[1-9]\d*$/.test(choice));
  const unknown = choices.find((choice) => choice !== count && !names.includes(choice));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${names.join(', ')} or pairs=N.`);
  const chosen = <Name extends string>(all: readonly Name[]): readonly Name[] =>
    all.some((name) => choices.includes(name)) ? all.filter((name) => choices.includes(name)) : all;
  const pairs = count ? Number(count.split('=')[1]) : undefined;
  for (const kind of chosen(BROWSERS)) await benchOne(kind, chosen(workloads), pairs);
}
