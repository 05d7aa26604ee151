// Takes the README's picture: the demo's first scene beside its approval window. Run with `npm run images:approval`.
import type { Page } from 'playwright-core';
import { DemoServer } from '../../src/demo/demo-server';
import { launch } from '../../test/harness';

const CHAT = { width: 1200, height: 960 };
const APPROVAL = { width: 480, height: 680 };

const asImage = (png: Buffer): string => `<img src="data:image/png;base64,${png.toString('base64')}">`;

const server = await new DemoServer(8).start();
const browser = await launch('chromium');
try {
  await browser.sluice.protect(server.origins.protected, { profile: 'deerflow' });
  const tab = await browser.open();
  const chat = tab.page as Page;
  await chat.setViewportSize(CHAT);
  await chat.goto(server.sceneUrl('protected', 'leak'));
  await chat.locator('[data-run="done"]').waitFor({ state: 'attached' });
  await chat.locator('[data-sluice-placeholder="blocked"]').getByRole('button').click();

  const approval = (await browser.waitForTab('approval.html')).page as Page;
  await approval.setViewportSize(APPROVAL);
  await approval.locator('button:enabled', { hasText: 'Allow anyway' }).waitFor();
  const approvalPicture = await approval.locator('main').screenshot();

  // Only the conversation: the demo's own heading and panels would distract.
  const clip = await chat.evaluate(() => {
    const turns = [...document.querySelectorAll('.is-user, .is-assistant')].map((turn) =>
      turn.getBoundingClientRect(),
    );
    const margin = 20;
    const x = Math.min(...turns.map((turn) => turn.left)) - margin;
    const y = Math.min(...turns.map((turn) => turn.top)) - margin;
    const width = Math.max(...turns.map((turn) => turn.right)) + margin - x;
    return { x, y, width, height: Math.max(...turns.map((turn) => turn.bottom)) + margin - y };
  });
  const chatPicture = await chat.screenshot({ clip });

  const sheet = await browser.context.newPage();
  await sheet.setContent(`<!doctype html><style>
    body { display: flex; align-items: center; gap: 24px; width: max-content; margin: 0; padding: 24px; background: #dfe7eb }
    img { border-radius: 10px; box-shadow: 0 0 0 1px #b9c5cc }
  </style>${asImage(chatPicture)}${asImage(approvalPicture)}`);
  await sheet.locator('body').screenshot({ path: 'docs/images/approval.png' });
} finally {
  await browser.close();
  server.close();
}
