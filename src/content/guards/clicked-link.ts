import { parseUrl } from '../../policy/address';
import { isShadowHost } from '../shadow-ui';

export interface Link {
  element: Element;
  url: string;
}

/** The link that an event is on. A placeholder within a link is no part of it. */
export function linkOf(event: Event): Link | undefined {
  for (const element of event.composedPath()) {
    if (!(element instanceof Element)) continue;
    if (isShadowHost(element)) return undefined;
    if (element.localName !== 'a' && element.localName !== 'area') continue;
    const href = element.getAttribute('href') ?? element.getAttribute('xlink:href');
    const url = href === null ? undefined : parseUrl(href, element.baseURI)?.href;
    if (url) return { element, url };
  }
  return undefined;
}

/** Where this click opens the link. */
export function targetOf({ element }: Link, click: MouseEvent): string {
  if (click.button === 1 || click.ctrlKey || click.metaKey || click.shiftKey) return '_blank';
  return element.getAttribute('target') ?? document.querySelector('base')?.target ?? '';
}
