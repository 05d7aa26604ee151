// Draws public/icon from src/ui/shared/icon.svg. Run with `npm run images:icons`.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../src/demo/browsers/find-browser';

const VARIANTS = [
  { prefix: '', sizes: [16, 32, 48, 128], style: '' },
  { prefix: 'idle-', sizes: [16, 32], style: '#tile { fill: #6e7b85 } #water { fill: #aab5bd }' },
  {
    prefix: 'warning-',
    sizes: [16, 32],
    // The shape changes with the colour, so that the warning does not rest on colour alone.
    style: '#tile { fill: #f5b82e } #water, #gate { display: none } #alarm { display: inline }',
  },
];

const drawing = readFileSync('src/ui/shared/icon.svg', 'utf8');
const browser = await chromium.launch({ executablePath: findBrowser('chromium') });
const page = await browser.newPage();
for (const { prefix, sizes, style } of VARIANTS) {
  await page.setContent(`<style>body { margin: 0 } svg { display: block } ${style}</style>${drawing}`);
  for (const size of sizes) {
    await page.setViewportSize({ width: size, height: size });
    await page.screenshot({ path: `public/icon/${prefix}${size}.png`, omitBackground: true });
  }
}
await browser.close();
