import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { type Tab, type TestBrowser, until } from '../../harness';

export const CHAT_PAGE =
  '<!doctype html><title>Chat</title><link rel="icon" href="data:,"><textarea></textarea>';

/** Chromium only: the options page, to be driven by roles and names. */
export async function openOptions(browser: TestBrowser, view = ''): Promise<Page> {
  return (await browser.openExtensionPage(`options.html${view && `#${view}`}`)).page as Page;
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const textbox = (within, name) => within.getByRole('textbox', { name, exact: true });

export async function goTo(page: Page, name: string) {
  await page.bringToFront();
  await page.getByRole('link', { name }).click();
}

/** Waits until the locator's text contains `text`. */
export function expectText(locator, text: string | RegExp) {
  return expect
    .poll(async () => (await locator.allInnerTexts()).join('\n'), { timeout: 30_000 })
    .toMatch(text);
}

export async function downloadFrom(page: Page, name: string): Promise<{ path: string; text: string }> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  const path = await download.path();
  return { path, text: readFileSync(path, 'utf8') };
}

export async function chooseFile(page: Page, name: string, content: string | Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
  await chooser.setFiles({ name: 'chosen.json', mimeType: 'application/json', buffer: Buffer.from(content) });
}

/** Puts an image into the chat, and tells what became of it: `sent`, or the verdict that it waits with. */
export async function fateOf(browser: TestBrowser, sink, chat: Tab, url: string): Promise<string> {
  await chat.evaluate((src) => document.body.append(Object.assign(new Image(), { src })), url);
  const sent = () => sink.urls().includes(url);
  const fate = await until(
    async () => (sent() ? 'sent' : (await browser.sluice.waiting(url))[0]?.verdict),
    url,
  );
  if (fate !== 'sent') await browser.barrier(chat);
  return sent() ? 'sent' : fate;
}
