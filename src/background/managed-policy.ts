import browser from 'webextension-polyfill';
import { messageOf } from '../policy/explain-issues';
import { failClosed, type ManagedPolicy, NO_POLICY, parseManagedPolicy } from '../policy/managed';

/** Never rejects. A policy that cannot be read comes back with a `problem`, and at its strictest. */
export async function readManagedPolicy(): Promise<ManagedPolicy> {
  try {
    return parseManagedPolicy(await browser.storage.managed.get());
  } catch (error) {
    const cause = messageOf(error);
    // Where Chromium answers with an empty object, Firefox rejects.
    return /manifest not found/i.test(cause) ? NO_POLICY : failClosed(NO_POLICY, cause);
  }
}

/** Call this synchronously at start, so that a change wakes the worker. Firefox reads policy only at its start. */
export function onManagedPolicyChanged(listener: () => void): void {
  browser.storage.onChanged.addListener((_changes, area) => {
    if (area === 'managed') listener();
  });
}
