import { saveRules } from '../../src/protocol/options-routes';
import { BROWSERS, type BrowserKind, launch, startSink, startSite } from '../../test/harness';
import { printTable } from '../eval/table';
import { OWN_RULES, ownRules } from './engine-wake';

const ROUNDS = 7;

/** Runs in the page: the milliseconds from adding an image until it is drawn. */
function timeImage(url: string): Promise<number> {
  const started = performance.now();
  const image = document.body.appendChild(new Image());
  return new Promise((resolve, reject) => {
    image.onload = () => resolve(performance.now() - started);
    setTimeout(() => reject(new Error(`${url} did not load`)), 30_000);
    image.src = url;
  });
}

/** The least time of an allowed image that wakes the background, without rules of one's own and with them. */
async function wakeTimes(kind: BrowserKind): Promise<number[]> {
  const [site, sink] = await Promise.all([startSite({ '/': '<p>A chat</p>' }), startSink()]);
  const browsers = [await launch(kind), await launch(kind)] as const;
  try {
    await browsers[1].sluice.call(saveRules, { rules: ownRules(), base: '' });
    const tabs = [];
    for (const browser of browsers) {
      await browser.sluice.protect(site.origin);
      const tab = await browser.open(site.url('/'));
      const first = sink.url('images', '/first.png');
      const loaded = tab.evaluate(timeImage, first);
      await browser.sluice.answer(await browser.sluice.waitForItem(first), 'always');
      await loaded;
      tabs.push({ browser, tab, least: Number.POSITIVE_INFINITY });
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const side of tabs) {
        await side.browser.barrier(side.tab);
        await side.browser.stopBackground();
        const time = await side.tab.evaluate(timeImage, sink.url('images', `/harbour-${round}.png`));
        side.least = Math.min(side.least, time);
      }
    }
    return tabs.map(({ least }) => least);
  } finally {
    await Promise.all([...browsers, site, sink].map((each) => each.close()));
  }
}

/** Needs the built extension. */
export async function benchBrowserWake(): Promise<void> {
  const rows: string[][] = [];
  for (const kind of BROWSERS) {
    const [shipped = 0, many = 0] = await wakeTimes(kind);
    rows.push([
      kind,
      `${shipped.toFixed(0)} ms`,
      `${many.toFixed(0)} ms`,
      `${(many / shipped).toFixed(2)}×`,
      'at most 1.5×',
    ]);
  }
  printTable(
    [
      'An allowed image after a wake',
      'shipped rules',
      `${OWN_RULES.toLocaleString('en')} more`,
      'ratio',
      'target',
    ],
    rows,
  );
}
