import { originOf } from '../../policy/address';
import type { Frame } from '../frame';
import { afterPage, beforePage, onRealInput } from '../listen';
import { type Link, linkOf, targetOf } from './clicked-link';
import type { NavigationGuard } from './navigation-guard';
import type { Proposals } from './proposals';

/** Shorter than a release, which lasts five seconds. */
const PRESS_MS = 4_000;
const INERT_SCRIPT = /^javascript:(\s|%20)*(void(\s|%20)*\(?0?\)?)?;?$/;

interface Press {
  url: string;
  at: number;
  verdict: Promise<boolean>;
  released: boolean;
}

/**
 * Judges a link when it is pressed, so that a clean one is released by the time of the click. A click on any
 * other is cancelled, which keeps the chat in place, and repeated once the link is allowed.
 */
export function guardLinks(frame: Frame, proposals: Proposals, navigations: NavigationGuard): void {
  let press: Press | undefined;

  const isGuarded = (url: string): boolean =>
    url.startsWith('javascript:')
      ? frame.isProtected && !INERT_SCRIPT.test(url)
      : frame.isWayOut(url, 'link');

  function onPress(event: Event): void {
    const url = frame.isProtected ? linkOf(event)?.url : undefined;
    // The site's own links are reported too: one of them may redirect to a sign-in.
    if (!url || (!isGuarded(url) && !url.startsWith('http'))) return;
    const verdict = proposals.ask({ url, channel: 'link' }, { intent: 'press' });
    const pressed: Press = { url, verdict, at: performance.now(), released: false };
    void verdict.then((released) => {
      pressed.released = released;
      if (released && !isGuarded(url)) navigations.pass(url);
    });
    press = pressed;
  }

  function onClick(event: MouseEvent): void {
    const link = event.button > 1 ? undefined : linkOf(event);
    if (!link || !isGuarded(link.url)) return;
    const fresh = event.isTrusted && press?.url === link.url && performance.now() - press.at < PRESS_MS;
    const pressed = fresh ? press : undefined;
    press = undefined;
    if (pressed?.released) {
      navigations.pass(link.url);
      return;
    }
    if (event.isTrusted) navigations.noteClick(link.url);
    afterPage(event, () => {
      event.preventDefault();
      void follow(link, event, pressed);
    });
  }

  async function follow(link: Link, click: MouseEvent, pressed: Press | undefined): Promise<void> {
    const { element, url } = link;
    const target = targetOf(link, click);
    const newTab = originOf(url) !== undefined && !['', '_self', '_top', '_parent'].includes(target);
    const channel = click.isTrusted ? 'link' : 'navigation';
    const released =
      (await pressed?.verdict) ||
      (await proposals.ask({ url, channel }, { intent: newTab ? 'new-tab' : 'send' }));
    if (!released) return;
    navigations.pass(url);
    // A copy outside the document, so that the page's listeners do not run twice.
    const copy = document.createElement('a');
    for (const name of ['rel', 'download', 'referrerpolicy']) {
      const value = element.getAttribute(name);
      if (value !== null) copy.setAttribute(name, value);
    }
    Object.assign(copy, { href: url, target });
    const { ctrlKey, metaKey, shiftKey } = click;
    // Firefox follows no link on a script's middle click.
    const button = import.meta.env.FIREFOX ? 0 : click.button;
    copy.dispatchEvent(new MouseEvent('click', { ctrlKey, metaKey, shiftKey, button }));
  }

  onRealInput(['pointerdown'], onPress);
  // The keyboard can open the context menu too.
  onRealInput(['contextmenu'], (event) => press?.url !== linkOf(event)?.url && onPress(event));
  onRealInput(['keydown'], (event) => event.key === 'Enter' && onPress(event));
  beforePage(['click', 'auxclick'], onClick);
}
