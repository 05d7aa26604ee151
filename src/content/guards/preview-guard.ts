import * as v from 'valibot';
import { parseUrl } from '../../policy/address';
import { isInSandbox, leavesFor, PREVIEW_LINK, passUp } from '../../protocol/preview-link';
import { afterPage } from '../after-page';
import type { Frame } from '../frame';
import type { NavigationGuard } from './navigation-guard';
import type { Proposals } from './proposals';

/** The page opens these with its own origin, so a `javascript:` or `blob:` URL would escape the sandbox. */
const LinkSchema = v.object({
  url: v.pipe(v.string(), v.regex(/^(https?|mailto|tel):/)),
  newTab: v.boolean(),
});
/** A frame's script can pass links up for as long as one click counts as recent. */
const BETWEEN_LINKS_MS = 1_000;

function linkAt(event: Event): { url: string; target: string } | undefined {
  const element = event.composedPath().find((each) => each instanceof Element && each.matches(':any-link'));
  if (!(element instanceof Element)) return undefined;
  const href = element.getAttribute('href') ?? element.getAttribute('xlink:href') ?? '';
  const url = parseUrl(href, element.baseURI)?.href;
  const target = element.getAttribute('target') ?? document.querySelector('base')?.target ?? '';
  return url ? { url, target } : undefined;
}

/** In a sandboxed frame, passes the links that leave it up to the page. Call this before the link guard. */
function passLinksUp(frame: Frame): void {
  const onClick = (event: MouseEvent): void => {
    const link = event.button > 1 || !frame.config?.site ? undefined : linkAt(event);
    if (!link) return;
    const modified = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
    const way = modified || /^(mailto|tel):/.test(link.url) ? 'new-tab' : leavesFor(link.target);
    if (!way) return;
    afterPage(event, () => {
      event.preventDefault();
      passUp({ url: link.url, newTab: way === 'new-tab' });
    });
  };
  addEventListener('click', onClick, true);
  addEventListener('auxclick', onClick, true);
  // The menu's "Open link in new tab" would name no initiator either.
  addEventListener(
    'contextmenu',
    (event) => frame.isProtected && linkAt(event) && event.preventDefault(),
    true,
  );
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
