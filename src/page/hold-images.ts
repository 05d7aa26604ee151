import type { Guard } from './guard';

const MAX_TRIES = 6;

/** Apps preload avatars and favicons with `new Image()`, whose events no content script can hear. */
export function holdImages(guard: Guard): void {
  keepLoading(guard);
  window.Image = new Proxy(Image, {
    construct(target, args, newTarget): HTMLImageElement {
      const image: HTMLImageElement = Reflect.construct(target, args, newTarget);
      let tries = 0;
      image.addEventListener('error', async (event) => {
        const url = event.isTrusted && !image.isConnected && guard.guardedUrl(image.src, 'image');
        if (!url || ++tries > MAX_TRIES) return;
        event.stopImmediatePropagation();
        const released = await guard.awaitImage(url);
        if (image.src !== url) return;
        if (released) image.src = released;
        else image.dispatchEvent(new Event('error'));
      });
      return image;
    },
  });
}

/** Some renderers read `complete` and never wait for `error`. A stopped image is loading until that event comes. */
function keepLoading(guard: Guard): void {
  const failed = new WeakMap<EventTarget, string>();
  addEventListener(
    'error',
    ({ target, isTrusted }) => {
      if (!isTrusted && target instanceof HTMLImageElement) failed.set(target, target.src);
    },
    true,
  );
  const { prototype } = HTMLImageElement;
  const isComplete = Object.getOwnPropertyDescriptor(prototype, 'complete')?.get as () => boolean;
  Object.defineProperty(prototype, 'complete', {
    get(this: HTMLImageElement): boolean {
      if (!Reflect.apply(isComplete, this, [])) return false;
      if (this.naturalWidth > 0 || this.getRootNode() !== document || failed.get(this) === this.src)
        return true;
      return !this.src || !guard.guardedUrl(this.src, 'image');
    },
  });
}
