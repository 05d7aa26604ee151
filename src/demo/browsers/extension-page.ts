import type { Browser, Page } from 'puppeteer-core';
import { until } from './until';

/** Firefox gives each installation a random origin unless a preference fixes it. */
const FIREFOX_UUID = '5d1c0a52-7e0b-4c7e-8f43-2b9a6c1e7d30';

export const FIREFOX_EXTENSION_ORIGIN = `moz-extension://${FIREFOX_UUID}`;

/** Puts the add-on at FIREFOX_EXTENSION_ORIGIN, and lets its manifest.json serve as a blank extension page. */
export function firefoxExtensionPrefs(addonId: string): Record<string, unknown> {
  return {
    'extensions.webextensions.uuids': JSON.stringify({ [addonId]: FIREFOX_UUID }),
    'devtools.jsonview.enabled': false,
  };
}

export async function openExtensionPage(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  // Firefox reports no navigation events for extension pages, so there this promise never resolves.
  page.goto(url, { timeout: 0 }).catch(() => {});
  await until(
    () => page.evaluate(`/extension:$/.test(location.protocol) && document.readyState === 'complete'`),
    url,
  );
  return page;
}
