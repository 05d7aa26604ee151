// Takes the README's picture: the demo's first scene beside its approval window. Run with `npm run images:approval`.
import type { Page } from 'playwright-core';
import { DemoServer } from '../../src/node/demo/demo-server';
import { launch } from '../../test/harness';

const HEIGHT = 620;
const CHAT_WIDTH = 1000;
const APPROVAL = { width: 460, height: 450 };
const MARGIN = 20;

async function framed(page: Page, size: { width: number; height: number }): Promise<string> {
  await page.setViewportSize(size);
  return `<img src="data:image/png;base64,${(await page.screenshot()).toString('base64')}">`;
}

const server = await new DemoServer(1).start();
const browser = await launch('chromium');
try {
  await browser.sluice.protect(server.origins.protected, { profile: 'deerflow' });
  const chat = (await browser.open(server.sceneUrl('protected', 'leak'))).page as Page;
  await chat.locator('[data-run="done"]').waitFor({ state: 'attached' });
  const { key } = await browser.sluice.waitForItem((item) => item.verdict === 'block');
  await browser.barrier();
  const chatPicture = await framed(chat, { width: CHAT_WIDTH, height: HEIGHT });

  const approval = (await browser.openExtensionPage(`approval.html?key=${encodeURIComponent(key)}`))
    .page as Page;
  await approval.setViewportSize(APPROVAL);
  await approval.locator('button:enabled', { hasText: 'Allow anyway' }).waitFor();
  const approvalPicture = await framed(approval, APPROVAL);

  const sheet = await browser.context.newPage();
  await sheet.setViewportSize({
    width: CHAT_WIDTH + APPROVAL.width + 3 * MARGIN,
    height: HEIGHT + 2 * MARGIN,
  });
  await sheet.setContent(`<style>
    body { display: flex; align-items: center; gap: ${MARGIN}px; margin: ${MARGIN}px; background: #dfe7eb }
    img { border-radius: 10px; box-shadow: 0 0 0 1px #b9c5cc }
  </style>${chatPicture}${approvalPicture}`);
  await sheet.screenshot({ path: 'docs/images/approval.png' });
} finally {
  await browser.close();
  server.close();
}
