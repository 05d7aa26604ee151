import type { Page } from 'playwright-core';
import { clearActivity } from '../../src/protocol/options-routes';
import { seedLog } from '../../test/browser/options/seed-log';
import { launch } from '../../test/harness';
import { decision, finding } from '../../test/unit/options/entries';

const SIZES = [1_000, 100_000];
const FRAMES = 200;

const ENTRIES = Array.from({ length: 500 }, (_, n) =>
  decision({
    destination: `https://host-${n}.example/….png?…`,
    ...(n % 10 === 0 && { verdict: 'block', findings: [finding('secret.example')] }),
  }),
);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs in the page: scrolls by `step` pixels in each frame, and returns the 95th percentile of frame times. */
async function scroll([frames, step]: number[]): Promise<number> {
  const list = document.querySelector('[role=listbox]') as HTMLElement;
  const times: number[] = [];
  for (let last = performance.now(); times.length < frames; last = performance.now()) {
    list.scrollTop += step;
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - last);
  }
  return times.sort((a, b) => a - b)[Math.floor(frames * 0.95)];
}

async function measure(size: number): Promise<Record<string, number>> {
  const browser = await launch('chromium');
  try {
    await browser.sluice.call(clearActivity, {});
    await seedLog(browser, size - 1, ENTRIES, { chained: false });
    const page = (await browser.openExtensionPage('options.html')).page as Page;
    const shown = (selector: string, text: string): Promise<unknown> =>
      page.waitForFunction(
        ([at, part]) => document.querySelector(at)?.textContent?.includes(part),
        [selector, text],
      );
    const rows = await timed(async () => {
      await page.evaluate(() => location.assign('#activity/records'));
      await shown('.record', 'example');
    });
    const chart = rows + (await timed(() => shown('.destination', 'example')));
    const frame = await page.evaluate(scroll, [FRAMES, 200]);
    const search = await timed(async () => {
      await page.getByRole('textbox', { name: 'Search' }).fill('host-7.');
      await shown('.records h2', `${size / ENTRIES.length} records`);
    });
    const exported = await timed(() =>
      Promise.all([
        page.waitForEvent('download', { timeout: 0 }),
        page.getByRole('button', { name: 'Export signed' }).click(),
      ]),
    );
    return {
      'first rows': rows,
      chart,
      'scrolling frame, p95': frame,
      'search, with the pause after typing': search,
      'signed export': exported,
    };
  } finally {
    await browser.close();
  }
}

/** The Activity view in Chromium, with a small log and a full one. */
export async function benchActivity(): Promise<void> {
  const [small, full] = [await measure(SIZES[0]), await measure(SIZES[1])];
  const rows = Object.keys(small).map((name) => [
    name,
    {
      [`${SIZES[0]} records (ms)`]: Math.round(small[name]),
      [`${SIZES[1]} records (ms)`]: Math.round(full[name]),
      ratio: Number((full[name] / small[name]).toFixed(1)),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
