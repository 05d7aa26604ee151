// Takes the manual's pictures from the install to a protected chat. Run with `npm run images:first-steps`.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { conversationOf, pictureOf, playScene, savePicture, withDemo } from './pictures';

/** A headless browser has no toolbar, so a plain one is drawn, with the popup under Sluice's icon. */
function underToolbar(address: string, icon: string, chat: string, popup: string): string {
  return `<style>
    .window { overflow: hidden; background: #fff; font: 14px sans-serif; color: #52626d }
    .toolbar { display: flex; align-items: center; gap: 12px; padding: 8px 16px; border-bottom: 1px solid #d9e0e5 }
    .address { flex: 1; padding: 7px 16px; border-radius: 16px; background: #eef2f4 }
    .icon { width: 16px; padding: 7px; border-radius: 50%; background: #d9e0e5 }
    .page { display: flex; align-items: start; padding: 0 12px 16px 0 }
    .page > :last-child { margin-top: -4px; border-radius: 8px; box-shadow: 0 0 0 1px #b9c5cc }
  </style>
  <div class="window">
    <div class="toolbar">
      <span class="address">${address}</span>
      <img class="icon" src="data:image/png;base64,${readFileSync(`public/icon/${icon}.png`, 'base64')}">
    </div>
    <div class="page">${chat}${popup}</div>
  </div>`;
}

await withDemo(async (browser, server) => {
  const welcome = (await browser.waitForTab('welcome.html')).page as Page;
  await welcome.setViewportSize({ width: 840, height: 900 });
  await welcome.getByRole('textbox', { name: 'Site address' }).waitFor();
  await savePicture(browser, 'first-run', await pictureOf(welcome, '.welcome-head, .card:has(form)', 15));

  const tab = await browser.open();
  const chat = tab.page as Page;
  const play = (): Promise<void> => playScene(chat, server.sceneUrl('protected', 'search'), 1100);
  await play();
  const popup = (await browser.openExtensionPage(`popup.html?tab=${await browser.sluice.tabId(tab)}`))
    .page as Page;
  await popup.setViewportSize({ width: 420, height: 600 });
  const save = async (name: string, icon: string): Promise<void> => {
    await chat.bringToFront();
    await chat.waitForFunction(
      () => document.images.length > 0 && [...document.images].every((image) => image.naturalWidth > 0),
    );
    const parts = [await conversationOf(chat), await pictureOf(popup, '.popup-head, .popup-body')] as const;
    await savePicture(browser, name, underToolbar(new URL(chat.url()).host, icon, ...parts));
  };

  const protect = popup.getByRole('button', { name: 'Protect this site', disabled: false });
  await protect.waitFor();
  await save('protect', 'idle-32');

  await protect.click();
  await popup.getByText('Details and settings').waitFor();
  await play();
  await popup.mouse.move(0, 0);
  for (const text of ['Protected', 'a search finds loads']) await popup.getByText(new RegExp(text)).waitFor();
  await save('protected', '32');
});
