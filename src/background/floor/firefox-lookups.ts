import browser from 'webextension-polyfill';

/** No resolver knows this name, and nothing connects to it. The `null` forbids falling back to no proxy. */
const NOWHERE = [{ type: 'socks', host: 'sluice.invalid', port: 443, proxyDNS: true }, null];

/**
 * With network prediction off, Firefox makes no speculative connection, but still looks up the host of a `preconnect`
 * hint or a pressed link. It leaves that to a proxy if there is one. These lookups name no page, so all are stopped.
 */
export function stopSpeculativeLookups(isWanted: () => Promise<boolean>): void {
  browser.proxy.onRequest.addListener(async () => ((await isWanted()) ? NOWHERE : undefined), {
    urls: ['<all_urls>'],
    types: ['speculative'],
  });
}
