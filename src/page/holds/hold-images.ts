import { IMAGE_FAILED, IMAGE_HELD, IMAGE_REFUSED } from '../../protocol/bridge-messages';
import type { Guard } from '../guard';
import { wrapMethod } from '../wrap';
import { trackImageListeners, waitingFor } from './image-listeners';

/** How long code waits for the person's answer. After that it is told of a failure, and a later answer still loads. */
const ANSWER_MS = 15_000;

/**
 * To the page, an image that the floor has failed is still loading. Apps replace an image on `error`, which would
 * cost its placeholder, so a stopped one fires that only if some code waits for it and would otherwise hang.
 */
export function holdImages(guard: Guard): void {
  const { prototype } = HTMLImageElement;
  const { addEventListener: listen } = EventTarget.prototype;
  const complete = Object.getOwnPropertyDescriptor(prototype, 'complete')?.get as () => boolean;
  const src = Object.getOwnPropertyDescriptor(prototype, 'src') as PropertyDescriptor;
  /** The address whose failure the page has heard of. */
  const failed = new WeakMap<EventTarget, string>();

  const isGuarded = (image: HTMLImageElement): boolean => {
    const address = image.src || image.currentSrc;
    return !!address && !!guard.guardedUrl(address, 'image');
  };
  const hasFailed = (image: HTMLImageElement): boolean =>
    Reflect.apply(complete, image, []) && image.naturalWidth === 0;
  const isStopped = (image: HTMLImageElement): boolean =>
    hasFailed(image) && failed.get(image) !== image.src && isGuarded(image);
  /** Returns whether the content script will tell what becomes of it. */
  const handOver = (image: HTMLImageElement): boolean =>
    !dispatchEvent(new FocusEvent(IMAGE_FAILED, { relatedTarget: image, cancelable: true }));

  function fail(image: HTMLImageElement): void {
    if (isStopped(image)) image.dispatchEvent(new Event('error'));
  }

  function onVerdict(event: Event): void {
    const [image] = event.composedPath();
    if (!(image instanceof HTMLImageElement)) return;
    const waiting = waitingFor(image);
    if (waiting === 'not' && image.isConnected) return;
    const failIfAwaited = (): void => void ((waiting !== 'not' || !image.isConnected) && fail(image));
    // What goes on either way, such as Mermaid's queue of diagrams, loses nothing by hearing it now.
    if (waiting === 'either-way' || event.type === IMAGE_REFUSED) failIfAwaited();
    else setTimeout(failIfAwaited, ANSWER_MS);
  }

  function onError(event: Event): void {
    const image = event.target;
    if (!(image instanceof HTMLImageElement)) return;
    if (!event.isTrusted) failed.set(image, image.src);
    // No content script hears of an image outside the document.
    else if (!image.isConnected && isGuarded(image) && handOver(image)) event.stopImmediatePropagation();
  }

  function watch(target: EventTarget): void {
    Reflect.apply(listen, target, ['error', onError, true]);
    for (const type of [IMAGE_HELD, IMAGE_REFUSED]) Reflect.apply(listen, target, [type, onVerdict, true]);
  }

  /** Resolves with whether it has loaded after all. */
  function loads(image: HTMLImageElement): Promise<boolean> {
    const stop = new AbortController();
    const { signal } = stop;
    return new Promise<boolean>((resolve) => {
      const on = (type: string, listener: () => void): void =>
        Reflect.apply(listen, image, [type, listener, { signal }]);
      on('load', () => resolve(true));
      for (const type of ['error', IMAGE_REFUSED]) on(type, () => resolve(false));
      on(IMAGE_HELD, () => setTimeout(() => hasFailed(image) && resolve(false), ANSWER_MS));
      if (!handOver(image)) resolve(false);
    }).finally(() => stop.abort());
  }

  watch(window);
  trackImageListeners((image) => {
    watch(image);
    // It may have had its verdict before this code began to wait.
    queueMicrotask(() => waitingFor(image) !== 'not' && isStopped(image) && handOver(image));
  });
  Object.defineProperty(prototype, 'src', {
    ...src,
    set(this: HTMLImageElement, address: string): void {
      Reflect.apply(src.set as () => void, this, [address]);
      failed.delete(this);
      watch(this);
    },
  });
  // Some renderers read `complete` and never wait for `error`.
  Object.defineProperty(prototype, 'complete', {
    get(this: HTMLImageElement): boolean {
      return Reflect.apply(complete, this, []) && !(this.getRootNode() === document && isStopped(this));
    },
  });
  wrapMethod(prototype, 'decode', (decode, image: HTMLImageElement): Promise<void> => {
    const address = image.src;
    return decode.call(image).catch(async (error: unknown) => {
      if (image.src !== address || !isStopped(image) || !(await loads(image))) throw error;
      return decode.call(image);
    });
  });
}
