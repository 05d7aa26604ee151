import browser from 'webextension-polyfill';
import { throttle } from '../throttle';

/**
 * One value that outlives the background but not the browser, and never touches the disk. The browser
 * empties session storage when the extension is updated, so these values need no format version.
 */
export class SessionSlot<Value> {
  /** Writes soon. */
  readonly save: () => void;

  constructor(
    private readonly name: string,
    private readonly current: () => Value,
    intervalMs = 200,
  ) {
    this.save = throttle(() => this.saveNow(), intervalMs);
  }

  /** If storage is full, the value lives on in memory alone. */
  async saveNow(): Promise<void> {
    try {
      await browser.storage.session.set({ [this.name]: this.current() });
    } catch {
      // An outdated value would bring back what has been answered since.
      await browser.storage.session.remove(this.name);
    }
  }

  async load(): Promise<Value | undefined> {
    const stored = await browser.storage.session.get(this.name).catch(() => ({}) as Record<string, unknown>);
    return stored[this.name] as Value | undefined;
  }
}
