import { IMAGE_WIDTH } from './image';
import type { Tab } from './tab';

/** Waits until an image at exactly this URL has been drawn, also inside an open shadow root. */
export async function imageLoads(tab: Tab, url: string): Promise<void> {
  await tab.waitFor(
    ({ src, width }) => {
      const images = (root: ParentNode): HTMLImageElement[] => [
        ...root.querySelectorAll('img'),
        ...[...root.querySelectorAll('*')].flatMap((each) =>
          each.shadowRoot ? images(each.shadowRoot) : [],
        ),
      ];
      return images(document).some((image) => image.currentSrc === src && image.naturalWidth === width);
    },
    { src: url, width: IMAGE_WIDTH },
  );
}
