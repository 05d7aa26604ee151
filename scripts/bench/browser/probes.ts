import type { Page } from 'puppeteer-core';
import type { Tab, TestBrowser } from '../../../test/harness';

/** Starts a clock of the CPU time, in milliseconds, that the tab's main thread uses. */
export async function mainThreadClock(browser: TestBrowser, tab: Tab): Promise<() => Promise<number>> {
  let read: () => Promise<number>;
  if (browser.kind === 'chromium') {
    const session = await (tab.page as Page).createCDPSession();
    await session.send('Performance.enable', { timeDomain: 'threadTicks' });
    read = async () => {
      const { metrics } = await session.send('Performance.getMetrics');
      return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN);
    };
  } else {
    read = async () =>
      (await browser.privileged(`(async () => {
        const pid = gBrowser.selectedBrowser.browsingContext.currentWindowGlobal.osPid;
        const { threads } = (await ChromeUtils.requestProcInfo()).children.find((child) => child.pid === pid);
        // Only Linux numbers the main thread as its process; elsewhere it is the first.
        return (threads.find(({ tid }) => tid === pid) ?? threads[0]).cpuTime / 1e6;
      })()`)) as number;
  }
  const start = await read();
  return async () => (await read()) - start;
}

/** How many of the extension's scripts the browser puts into the tab's page. */
export async function injectedScripts(browser: TestBrowser, tab: Tab): Promise<number> {
  if (browser.kind === 'firefox') {
    const policy = `WebExtensionPolicy.getByURI(Services.io.newURI(${JSON.stringify(browser.extensionUrl(''))}))`;
    const page = `Services.io.newURI(${JSON.stringify(await tab.url())})`;
    return (await browser.privileged(
      `${policy}.contentScripts.filter((each) => each.matchesURI(${page})).length`,
    )) as number;
  }
  const session = await (tab.page as Page).createCDPSession();
  const urls: string[] = [];
  session.on('Debugger.scriptParsed', ({ url }) => urls.push(url));
  await session.send('Debugger.enable');
  await session.detach();
  return urls.filter((url) => url.startsWith(browser.extensionUrl(''))).length;
}
