import type { Channel } from '../../engine/request';
import { parseUrl, withoutFragment } from '../../policy/address';

/** An attribute through which an element loads a URL. */
export interface Holder {
  element: Element;
  attribute: string;
  channel: Channel;
  /** Without its fragment. */
  url: string;
}

const SELECTOR = 'img,video,audio,source,track,iframe,object,embed,link,script[src],image,input[type=image]';

const ATTRIBUTES: Record<string, [attribute: string, channel: Channel][]> = {
  input: [['src', 'image']],
  image: [
    ['href', 'image'],
    ['xlink:href', 'image'],
  ],
  video: [
    ['src', 'media'],
    ['poster', 'image'],
  ],
  audio: [['src', 'media']],
  source: [['src', 'media']],
  track: [['src', 'media']],
  iframe: [['src', 'frame']],
  object: [['data', 'object']],
  embed: [['src', 'object']],
  link: [['href', 'style']],
  script: [['src', 'script']],
};

export function holdersOf(element: Element): Holder[] {
  const holder = (attribute: string, channel: Channel, value: string | null): Holder[] => {
    const url = value && !value.startsWith('data:') && parseUrl(value, element.baseURI)?.href;
    return url ? [{ element, attribute, channel, url: withoutFragment(url) }] : [];
  };
  if (element instanceof HTMLImageElement) {
    const chooses = element.srcset !== '' || element.parentElement?.localName === 'picture';
    if (!chooses) return holder('src', 'image', element.getAttribute('src'));
    return holder(
      element.hasAttribute('srcset') ? 'srcset' : 'src',
      'image',
      element.currentSrc || element.src,
    );
  }
  if (element instanceof HTMLLinkElement && !element.relList.contains('stylesheet')) return [];
  return (ATTRIBUTES[element.localName] ?? []).flatMap(([attribute, channel]) =>
    holder(attribute, channel, element.getAttribute(attribute)),
  );
}

/** The elements, in these roots or among the `others`, that hold each of these URLs now. */
export function findHolders(
  roots: readonly ParentNode[],
  others: readonly Element[],
  urls: ReadonlySet<string>,
): Map<string, Holder[]> {
  const found = new Map<string, Holder[]>();
  for (const element of [...roots.flatMap((root) => [...root.querySelectorAll(SELECTOR)]), ...others]) {
    for (const holder of holdersOf(element)) {
      if (urls.has(holder.url)) found.set(holder.url, [...(found.get(holder.url) ?? []), holder]);
    }
  }
  return found;
}
