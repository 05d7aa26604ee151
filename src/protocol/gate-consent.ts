import browser from 'webextension-polyfill';

/**
 * Mozilla counts data that goes to a local program as collected. What the gate gets is a verdict on each of
 * its calls and the person's answer, which both derive from the content of a page.
 */
const CONSENT = { data_collection: ['websiteContent'] } as browser.Permissions.Permissions;

export function needsConsent(): boolean {
  return browser.runtime.getURL('').startsWith('moz-extension:');
}

export async function hasConsent(): Promise<boolean> {
  return !needsConsent() || browser.permissions.contains(CONSENT);
}

/** Must be called straight from a click or a key press. */
export async function requestConsent(): Promise<boolean> {
  return !needsConsent() || browser.permissions.request(CONSENT);
}
