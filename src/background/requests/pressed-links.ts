import browser from 'webextension-polyfill';
import { withoutFragment } from '../../policy/address';
import { RELEASE_MS } from '../floor/floor';

/** Tells whether a link that was released on a press is followed. A right-click or a drag presses one too. */
export class PressedLinks {
  private readonly pressed = new Map<string, () => void>();

  watch(link: string, onFollowed: () => void): void {
    const url = withoutFragment(link);
    if (this.pressed.size === 0)
      browser.webRequest.onSendHeaders.addListener(this.onSent, { urls: ['<all_urls>'] });
    this.pressed.set(url, onFollowed);
    setTimeout(() => this.pressed.get(url) === onFollowed && this.end(url), 2 * RELEASE_MS);
  }

  private readonly onSent = ({ url: sent }: { url: string }): void => {
    const url = withoutFragment(sent);
    this.pressed.get(url)?.();
    this.end(url);
  };

  private end(url: string): void {
    // While it listens, every request of the browser costs a message.
    if (this.pressed.delete(url) && this.pressed.size === 0)
      browser.webRequest.onSendHeaders.removeListener(this.onSent);
  }
}
