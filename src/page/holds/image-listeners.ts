import { wrapMethod } from '../wrap';

type Listener = EventListenerOrEventListenerObject;

/** How the page's code waits for an image. With `either-way`, one function takes both `load` and `error`. */
export type Waiting = 'not' | 'for-load' | 'either-way';

const listeners = new WeakMap<HTMLImageElement, { load: Set<Listener>; error: Set<Listener> }>();

/** Keeps track of the `load` and `error` listeners of images. `onAdded` runs after each. */
export function trackImageListeners(onAdded: (image: HTMLImageElement) => void): void {
  const { prototype } = HTMLImageElement;
  wrapMethod(
    prototype,
    'addEventListener',
    (add, image: HTMLImageElement, args: [string, Listener | null]): void => {
      Reflect.apply(add, image, args);
      const [type, listener] = args;
      if ((type !== 'load' && type !== 'error') || !listener || isReacts(image, listener)) return;
      const known = listeners.get(image) ?? { load: new Set(), error: new Set() };
      listeners.set(image, known);
      known[type].add(listener);
      onAdded(image);
    },
  );
}

export function waitingFor(image: HTMLImageElement): Waiting {
  const { load = [], error = [] } = listeners.get(image) ?? {};
  const [onLoad, onError] = [
    [...load, image.onload].filter(Boolean),
    new Set<unknown>([...error, image.onerror]),
  ];
  if (onLoad.length === 0) return 'not';
  return onLoad.some((listener) => onError.has(listener)) ? 'either-way' : 'for-load';
}

/** React listens to every image that it makes, whether or not anything waits. */
function isReacts(image: HTMLImageElement, listener: Listener): boolean {
  const isBound = typeof listener === 'function' && listener.name.startsWith('bound ');
  return isBound && Object.keys(image).some((key) => key.startsWith('__react'));
}
