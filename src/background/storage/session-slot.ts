import browser from 'webextension-polyfill';
import { throttle } from '../throttle';

/**
 * One value that outlives the background but not the browser, and never touches the disk. The browser
 * empties session storage when the extension is updated, so these values need no format version.
 */
export class SessionSlot<Value> {
  /** Writes soon. If storage is full, the value lives on in memory alone. */
  readonly save: () => void;

  constructor(
    private readonly name: string,
    current: () => Value,
    intervalMs = 200,
  ) {
    this.save = throttle(async () => {
      try {
        await browser.storage.session.set({ [name]: current() });
      } catch {
        // An outdated value would bring back what has been answered since.
        await browser.storage.session.remove(name);
      }
    }, intervalMs);
  }

  async load(): Promise<Value | undefined> {
    const stored = await browser.storage.session.get(this.name).catch(() => ({}) as Record<string, unknown>);
    return stored[this.name] as Value | undefined;
  }
}
