import browser from 'webextension-polyfill';

const PATIENCE_MS = 3_000;

/** A reload before the error page has loaded would repeat the page before it. */
async function settled(tabId: number): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while ((await browser.tabs.get(tabId)).status !== 'complete' && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
}

/**
 * Repeats a navigation from its error page. Unlike a fresh navigation by the extension, a reload keeps the
 * initiator, so SameSite cookies stay home and later hops still meet the floor.
 */
export async function reloadStopped(tabId: number, url: string): Promise<void> {
  await settled(tabId);
  if ((await browser.tabs.get(tabId)).url !== url) return;
  // A download commits nothing, and would leave the error page in place of the chat.
  const onAborted = (details: { tabId: number; frameId: number; error?: string }): void => {
    if (details.tabId !== tabId || details.frameId !== 0) return;
    browser.webNavigation.onErrorOccurred.removeListener(onAborted);
    if (details.error === 'net::ERR_ABORTED') void leaveErrorPage(tabId, url);
  };
  browser.webNavigation.onErrorOccurred.addListener(onAborted);
  setTimeout(() => browser.webNavigation.onErrorOccurred.removeListener(onAborted), 10_000);
  await browser.tabs.reload(tabId);
}

/** The URL that failed, if the tab shows an error page. */
export async function errorPageOf(tabId: number): Promise<string | undefined> {
  await settled(tabId);
  const frame = await browser.webNavigation.getFrame({ tabId, frameId: 0 });
  return frame?.errorOccurred ? frame.url : undefined;
}

export async function leaveErrorPage(tabId: number, url: string): Promise<void> {
  if ((await errorPageOf(tabId)) !== url) return;
  await browser.tabs.goBack(tabId).catch(async () => {
    // The tab was opened for this navigation.
    if ((await browser.tabs.get(tabId)).openerTabId !== undefined) await browser.tabs.remove(tabId);
  });
}
