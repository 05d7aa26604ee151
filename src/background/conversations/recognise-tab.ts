import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { Profile } from '../../policy/settings/profile';
import { profileAt } from '../../policy/settings/profiles';

/** The app in a tab's top frame: by its origin if it is hosted, else by its page, on any host or port. */
export async function recogniseTab(
  tabId: number,
  profiles: readonly Profile[],
): Promise<Profile | undefined> {
  const origin = originOf((await browser.tabs.get(tabId).catch(() => undefined))?.url);
  if (!origin) return undefined;
  const hosted = profileAt(origin, profiles);
  if (hosted) return hosted;
  const [injection] = await browser.scripting
    .executeScript({
      target: { tabId },
      func: firstMatch,
      args: [profiles.map((profile) => profile.recognise)],
      injectImmediately: true,
    })
    // Browsers keep extensions out of error pages and of their own stores.
    .catch(() => []);
  const match = injection?.result as ReturnType<typeof firstMatch> | undefined;
  // The tab may have moved on since its address was read.
  return match?.origin === origin ? profiles[match.index] : undefined;
}

/** Runs in the page, so it can use nothing from outside its own body. */
function firstMatch(marks: string[][][]): { origin: string; index: number } {
  const has = (selector: string): boolean => {
    try {
      return document.querySelector(selector) !== null;
    } catch {
      return false;
    }
  };
  return { origin: location.origin, index: marks.findIndex((lists) => lists.some((all) => all.every(has))) };
}
