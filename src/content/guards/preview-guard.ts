import * as v from 'valibot';
import { isInSandbox, leavesFor, PREVIEW_LINK, passUp } from '../../protocol/preview-link';
import type { Frame } from '../frame';
import { afterPage, beforePage } from '../listen';
import { linkOf, targetOf } from './clicked-link';
import type { NavigationGuard } from './navigation-guard';
import type { Proposals } from './proposals';

/** The page opens these with its own origin, so a `javascript:` or `blob:` URL would escape the sandbox. */
const LinkSchema = v.object({
  url: v.pipe(v.string(), v.regex(/^(https?|mailto|tel):/)),
  newTab: v.boolean(),
});
/** A frame's script can pass links up for as long as one click counts as recent. */
const BETWEEN_LINKS_MS = 1_000;

/** In a sandboxed frame, passes the links that leave it up to the page. Call this before the link guard. */
function passLinksUp(frame: Frame): void {
  beforePage(['click', 'auxclick'], (event) => {
    const link = event.button > 1 || !frame.config?.site ? undefined : linkOf(event);
    if (!link) return;
    const way = /^(mailto|tel):/.test(link.url) ? 'new-tab' : leavesFor(targetOf(link, event));
    if (!way) return;
    afterPage(event, () => {
      event.preventDefault();
      passUp({ url: link.url, newTab: way === 'new-tab' });
    });
  });
  // The menu's "Open link in new tab" would name no initiator either. It is offered on a placeholder in a link too.
  const isLink = (target: EventTarget): boolean => target instanceof Element && target.matches(':any-link');
  beforePage(['contextmenu'], (event) => {
    if (frame.isProtected && event.composedPath().some(isLink)) event.preventDefault();
  });
}

/** Judges a link of a sandboxed frame as a clicked one, and follows it in the frame's place. */
export function guardPreviews(frame: Frame, proposals: Proposals, navigations: NavigationGuard): void {
  if (isInSandbox()) return void passLinksUp(frame);
  let lastAt = Number.NEGATIVE_INFINITY;
  addEventListener(PREVIEW_LINK, async (event) => {
    const link: unknown = JSON.parse((event as CustomEvent<string>).detail);
    const mayOpen = navigator.userActivation.isActive && performance.now() - lastAt > BETWEEN_LINKS_MS;
    if (!mayOpen || !v.is(LinkSchema, link)) return;
    lastAt = performance.now();
    const { url } = link;
    const newTab = link.newTab && url.startsWith('http');
    const intent = newTab ? 'new-tab' : 'send';
    if (frame.isProtected && !(await proposals.ask({ url, channel: 'link' }, { intent }))) return;
    navigations.pass(url);
    const target = newTab ? '_blank' : '_top';
    Object.assign(document.createElement('a'), { href: url, target, rel: 'noreferrer' }).click();
  });
}
