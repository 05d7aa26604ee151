import type { Guard } from './guard';

const MAX_TRIES = 6;

/** Apps preload avatars and favicons with `new Image()`, whose events no content script can hear. */
export function holdImages(guard: Guard): void {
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
