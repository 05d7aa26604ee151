import type { Holder } from './element-urls';

/** Another extension's block looks like Sluice's own, and would be retried for ever. */
const MAX_TRIES = 6;
const tries = new WeakMap<Node, { url: string; count: number }>();

function mayTry(node: Node, url: string): boolean {
  const last = tries.get(node);
  const count = last?.url === url ? last.count + 1 : 1;
  tries.set(node, { url, count });
  return count <= MAX_TRIES;
}

export function wasRetried({ element, url }: Holder): boolean {
  return tries.get(element)?.url === url;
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
    // A script element runs at most once.
    const script = document.createElement('script');
    for (const { name, value } of element.attributes) script.setAttribute(name, value);
    script.setAttribute(attribute, value);
    script.async = false;
    script.addEventListener('load', () => element.dispatchEvent(new Event('load')));
    tries.set(script, { url: hop ?? url, count: tries.get(element)?.count ?? 1 });
    element.replaceWith(script);
  } else {
    if (element.localName !== 'iframe') element.removeAttribute(attribute);
    element.setAttribute(attribute, value);
    const player = element.localName === 'source' ? element.parentElement : undefined;
    if (player instanceof HTMLMediaElement) player.load();
  }
}

/** Has the browser read again the inline styles that name this URL's host. Linked sheets are out of reach. */
export function retryStyles(roots: readonly ParentNode[], url: string): void {
  const { host } = new URL(url);
  for (const root of roots) {
    for (const element of root.querySelectorAll<HTMLElement>('style,[style*="url("]')) {
      const isSheet = element.localName === 'style';
      const css = isSheet ? element.textContent : element.style.cssText;
      if (!css?.includes(host) || !mayTry(element, 'style')) continue;
      if (isSheet) element.append('\n');
      else {
        element.style.cssText = '';
        void getComputedStyle(element).backgroundImage;
        element.style.cssText = css;
      }
    }
  }
}
