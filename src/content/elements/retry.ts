import { SCRIPT_RELEASED } from '../../protocol/bridge-messages';
import type { Holder } from './element-urls';

/** Another extension's block looks like Sluice's own, and would be retried for ever. */
const MAX_TRIES = 6;
const tries = new WeakMap<Node, Map<string, number>>();

function mayTry(node: Node, url: string): boolean {
  const counts = tries.get(node) ?? new Map<string, number>();
  const count = (counts.get(url) ?? 0) + 1;
  tries.set(node, counts.set(url, count));
  return count <= MAX_TRIES;
}

export function wasRetried({ element, url }: Holder): boolean {
  return tries.get(element)?.has(url) ?? false;
}

/**
 * Makes an element request its URL again, or the later `hop` of its redirect. What a content script sets is
 * exempt from the page's CSP, so this is only for a request that the floor has reported.
 */
export function retry({ element, attribute, url }: Holder, hop?: string): void {
  if (!mayTry(element, hop ?? url)) return;
  const value = hop ?? element.getAttribute(attribute);
  if (element instanceof HTMLImageElement) {
    // It was near enough to be requested once, and its release is short.
    if (element.loading === 'lazy') element.loading = 'eager';
    if (hop && element.parentElement?.localName === 'picture') {
      for (const source of element.parentElement.querySelectorAll('source')) source.srcset = hop;
    }
    if (hop && attribute === 'srcset') element.srcset = hop;
    // Firefox tries a failed `srcset` candidate again only when `src` is set.
    element.src = hop ?? element.getAttribute('src') ?? element.currentSrc;
  } else if (value === null) {
    return;
  } else if (element instanceof HTMLScriptElement) {
    // A script that this world added would fall under the extension's CSP, which forbids remote code.
    if (mayTry(document, `script ${url}`))
      element.dispatchEvent(new CustomEvent(SCRIPT_RELEASED, { detail: value, composed: true }));
  } else {
    if (element.localName !== 'iframe') element.removeAttribute(attribute);
    element.setAttribute(attribute, value);
    const player = element.localName === 'source' ? element.parentElement : undefined;
    if (player instanceof HTMLMediaElement) player.load();
  }
}

/** Has the browser read again the inline styles that name this URL's host. Returns whether there were any. */
export function retryStyles(roots: readonly ParentNode[], url: string): boolean {
  const { host } = new URL(url);
  let found = false;
  for (const root of roots) {
    for (const element of root.querySelectorAll<HTMLElement>('style,[style*="url("]')) {
      const isSheet = element.localName === 'style';
      const css = isSheet ? element.textContent : element.style.cssText;
      if (!css?.includes(host) || !mayTry(element, url)) continue;
      found = true;
      if (isSheet) element.append('\n');
      else {
        element.style.cssText = '';
        void getComputedStyle(element).backgroundImage;
        element.style.cssText = css;
      }
    }
  }
  return found;
}
