import { mkdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';
import { type Tab, until } from '../../harness';

const FOLDER = fileURLToPath(new URL('../../../.cache/screenshots', import.meta.url));

/** Saves a screenshot, once the page has stopped moving, and returns it. */
export async function screenshot(tab: Tab, name: string): Promise<PNG> {
  mkdirSync(FOLDER, { recursive: true });
  const path = `${FOLDER}/${name}.png` as const;
  let last: PNG | undefined;
  return until(async () => {
    const before = last;
    await tab.screenshot(path);
    last = PNG.sync.read(readFileSync(path));
    return before && shareChanged(before, last) < 0.001 && last;
  }, `${name} to stand still`);
}

/** The share of pixels that differ. */
export function shareChanged(a: PNG, b: PNG): number {
  return pixelmatch(a.data, b.data, undefined, a.width, a.height) / (a.width * a.height);
}
