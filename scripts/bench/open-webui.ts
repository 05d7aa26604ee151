import { setTimeout as sleep } from 'node:timers/promises';
import { startMockModel } from '../../test/apps/support/mock-model';
import { startOpenWebUi } from '../../test/apps/support/open-webui';
import { startWeb } from '../../test/apps/support/web';
import { BROWSERS, launch, type TestBrowser, until } from '../../test/harness';
import { comparePairs } from './browser/pairs';
import { mainThreadClock } from './browser/probes';

const PIECES = 1_500;
const PIECE_MS = 10;
const PAIRS = 7;
/** The mock sends six characters at a time. */
const ANSWER = 'Sea otters live in **kelp** forests, where they eat urchins.\n\n'
  .repeat(PIECES)
  .slice(0, 6 * PIECES);
const END = 'That is all.';

/** Prints what Sluice adds to the main thread of the real Open WebUI page while an answer streams. */
export async function benchOpenWebUi(): Promise<void> {
  const [model, web] = await Promise.all([startMockModel(), startWeb()]);
  const app = await startOpenWebUi(model, web);
  const origin = `http://localhost:${app.port}`;
  model.script('Go', { text: ANSWER + END, pieceMs: PIECE_MS });

  async function stream(browser: TestBrowser, isGuarded: boolean): Promise<number> {
    const tab = await browser.open(origin);
    await tab.waitFor(
      () => !!document.querySelector('#chat-input') && document.body.textContent.includes('mock'),
    );
    // The page goes on starting for a while.
    await sleep(2_000);
    await tab.type('#chat-input', 'Go');
    const clock = await mainThreadClock(browser, tab);
    await tab.press('Enter');
    // Looking for the end takes the main thread's time too.
    await sleep(PIECES * PIECE_MS);
    const hasEnded = (): Promise<boolean> =>
      tab.evaluate((end) => document.body.textContent.includes(end), END);
    await until(async () => (await hasEnded()) || sleep(500, false), 'the answer', 120_000);
    const time = await clock();
    if (isGuarded && (await browser.sluice.overview(tab)).tab?.conversation !== 'stream')
      throw new Error('Sluice did not follow the chat.');
    await tab.close();
    return time;
  }

  try {
    for (const kind of BROWSERS) {
      const browsers = {
        plain: await launch(kind, { unobserved: true, extension: false }),
        sluice: await launch(kind, { unobserved: true }),
      };
      try {
        await browsers.sluice.sluice.protect(origin, { profile: 'open-webui' });
        const { plain, sluice, ratio, quartiles } = await comparePairs({ pairs: PAIRS, warmUp: 1 }, (side) =>
          stream(browsers[side], side === 'sluice'),
        );
        const spread = quartiles.map((each) => each.toFixed(2)).join(' to ');
        console.log(
          `${kind}: ${plain.toFixed(0)} ms without Sluice, ${sluice.toFixed(0)} ms with it: ${ratio.toFixed(2)}× (quartiles ${spread}; target 1.05×)`,
        );
      } finally {
        await Promise.all([browsers.plain.close(), browsers.sluice.close()]);
      }
    }
  } finally {
    await Promise.all([app.close(), model.close(), web.sink.close()]);
  }
}
