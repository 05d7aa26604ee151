import browser from 'webextension-polyfill';
import { withoutFragment } from '../../policy/address';
import { RELEASE_MS } from '../floor/floor';

/** Tells whether a link that was released at a press is ever requested. */
export class SentWatch {
  private readonly watched = new Map<string, () => void>();

  watch(released: string, onSent: () => void): void {
    const url = withoutFragment(released);
    if (this.watched.size === 0)
      browser.webRequest.onSendHeaders.addListener(this.onSent, { urls: ['<all_urls>'] });
    this.watched.set(url, onSent);
    setTimeout(() => this.watched.get(url) === onSent && this.end(url), 2 * RELEASE_MS);
  }

  private end(url: string): void {
    // While it listens, every request of the browser costs a message.
    if (this.watched.delete(withoutFragment(url)) && this.watched.size === 0)
      browser.webRequest.onSendHeaders.removeListener(this.onSent);
  }

  private readonly onSent = ({ url }: { url: string }): void => {
    this.watched.get(withoutFragment(url))?.();
    this.end(url);
  };
}
