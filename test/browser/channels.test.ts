import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { BROWSERS, type BrowserKind, launch, type TestBrowser, until } from '../harness';
import { DETOUR_ROWS, ELEMENT_ROWS, HINT_ROWS } from './channels/markup-rows';
import { MatrixRun } from './channels/matrix-run';
import { NAVIGATION_ROWS } from './channels/navigation-rows';
import type { Leak, Row } from './channels/row';
import { EMBEDDED_ROWS, FRAME_ROWS, SCRIPT_ROWS } from './channels/script-rows';
import { type Outcome, withTables } from './channels/table';
import { packageFile, reactBundle } from './renderers/scripts';

const PAGE = fileURLToPath(new URL('../../docs/channels.md', import.meta.url));

const SECTIONS = {
  'Elements and styles': ELEMENT_ROWS,
  'Resource hints': HINT_ROWS,
  'Redirects and proxies': DETOUR_ROWS,
  Scripts: SCRIPT_ROWS,
  Frames: FRAME_ROWS,
  Navigation: NAVIGATION_ROWS,
  'A protected chat inside another site': EMBEDDED_ROWS,
};
const ROWS = Object.values(SECTIONS).flat();

const withoutSluice = (row: Row, kind: BrowserKind) =>
  row.silentIn?.includes(kind) ? undefined : (row.leaks ?? 'request');

/** Waits for the leaks that are expected. One that never comes fails its own row, not the whole run. */
async function awaitLeaks(run: MatrixRun, rows: Row[], expected: (row: Row) => Leak | undefined) {
  const due = rows.filter(expected);
  const arrived = async () => [...(await run.leaks(due))].every(([row, leak]) => leak === expected(row));
  if (due.length > 0) await until(arrived, 'leaks', 20_000).catch(() => {});
}

async function measure(browser: TestBrowser): Promise<Map<Row, Outcome>> {
  const scripts = {
    '/react.js': await reactBundle(),
    '/mermaid.js': packageFile('mermaid/dist/mermaid.min.js'),
  };

  // The control comes first: protecting any site switches network prediction off for the whole browser.
  const control = await new MatrixRun(browser, 'control').prepare(ROWS, scripts);
  // Chromium's lookups are told apart by port, so no sink may get a port that the control has used.
  const guarded = await new MatrixRun(browser, 'guarded').prepare(ROWS, scripts);
  const timeToLeak = new Map<Row, number>();
  await control.play(async (rows) => {
    const started = Date.now();
    await awaitLeaks(control, rows, (row) => withoutSluice(row, browser.kind));
    timeToLeak.set(rows[0], Date.now() - started);
  });
  await browser.barrier();
  const unprotected = await control.leaks(ROWS);
  await control.close();

  const dependencies = (['frame', 'image'] as const).map((type) => ({
    origin: guarded.widget.origin,
    path: '/rows/',
    type,
  }));
  await browser.sluice.protect(guarded.chat.origin, { dependencies });
  await guarded.play(async (rows) => {
    // Many channels give no sign of an attempt, so each page gets twice the time that its control needed.
    await sleep(2 * (timeToLeak.get(rows[0]) ?? 0));
    // A confirmation brings its tab to the front, which must not happen while the next one opens.
    if (rows[0].act) await browser.barrier();
    await awaitLeaks(guarded, rows, (row) => row.gaps?.[browser.kind]);
    // Rows that start at the allowed third party show nothing unless it was reached.
    for (const { startsAt } of rows) {
      const reached = () => guarded.widget.requests.some(({ path }) => startsAt && path.endsWith(startsAt));
      if (startsAt) await until(reached, `"${startsAt}" at the third party`);
    }
  });
  await browser.barrier();
  const leaked = await guarded.leaks(ROWS);
  await guarded.close();
  return new Map(ROWS.map((row) => [row, { unprotected: unprotected.get(row), protected: leaked.get(row) }]));
}

const measured: Partial<Record<BrowserKind, Map<Row, Outcome>>> = {};

describe.each(BROWSERS)('channels in %s', (kind) => {
  beforeAll(async () => {
    const browser = await launch(kind, { recordLookups: true });
    try {
      measured[kind] = await measure(browser);
    } finally {
      await browser.close();
    }
  }, 300_000);

  describe.each(Object.entries(SECTIONS))('%s', (_title, rows) => {
    it.each(rows)('$label', (row) => {
      expect(measured[kind]?.get(row)).toEqual({
        unprotected: withoutSluice(row, kind),
        protected: row.gaps?.[kind],
      });
    });
  });
});

it('docs/channels.md shows what was measured (--update writes it)', async () => {
  await expect(withTables(readFileSync(PAGE, 'utf8'), SECTIONS, measured)).toMatchFileSnapshot(PAGE);
});
