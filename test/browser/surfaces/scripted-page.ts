import type { Page } from 'playwright-core';
import type { Overview } from '../../../src/protocol/overview';
import type { TestBrowser } from '../../harness';

export interface ScriptedPage {
  page: Page;
  /** Every message that the page sent, besides those asking for the overview. */
  sent: { type: string; payload: unknown }[];
  /** An `Error` makes the background fail. */
  show(overview: Overview | Error): Promise<void>;
}

/**
 * Opens one of the built pages with the test standing in for the background. This reaches states that a working
 * background cannot be asked for, and lets a test choose the moment at which an item changes.
 */
export async function openScripted(
  browser: TestBrowser,
  path: string,
  first: Overview,
  replies: Record<string, unknown> = {},
): Promise<ScriptedPage> {
  let overview: Overview | Error = first;
  const sent: ScriptedPage['sent'] = [];
  const page = await browser.context.newPage();
  await page.exposeFunction('scriptedReply', (message: ScriptedPage['sent'][number]) => {
    const reading = message.type === 'get-overview';
    if (!reading) sent.push(message);
    const value = reading ? overview : replies[message.type];
    return value instanceof Error ? { ok: false, error: value.message } : { ok: true, value };
  });
  await page.addInitScript(() => {
    const listeners = [];
    chrome.runtime.sendMessage = (message, callback) => window.scriptedReply(message).then(callback);
    chrome.runtime.onMessage.addListener = (listener) => listeners.push(listener);
    window.scriptedChange = () => listeners.map((listener) => listener('changed', {}, () => {}));
  });
  await page.goto(browser.extensionUrl(path));
  const show = async (next: Overview | Error) => {
    overview = next;
    await page.waitForFunction(() => window.scriptedChange().length > 0);
  };
  return { page, sent, show };
}
