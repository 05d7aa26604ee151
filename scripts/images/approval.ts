// Takes the README's picture: the demo's first scene beside its approval window. Run with `npm run images:approval`.
import type { Page } from 'playwright-core';
import { conversationOf, pictureOf, playScene, savePicture, withDemo } from './pictures';

await withDemo(async (browser, server) => {
  await browser.sluice.protect(server.origins.protected, { profile: 'deerflow' });
  const chat = (await browser.open()).page as Page;
  await playScene(chat, server.sceneUrl('protected', 'leak'), 1140);
  await chat.locator('[data-sluice-placeholder="blocked"]').getByRole('button').click();

  const approval = (await browser.waitForTab('approval.html')).page as Page;
  await approval.setViewportSize({ width: 480, height: 680 });
  await approval.locator('button:enabled', { hasText: 'Allow anyway' }).waitFor();
  const approvalPicture = await pictureOf(approval, 'main');
  await savePicture(browser, 'approval', `${await conversationOf(chat)}${approvalPicture}`);
});
