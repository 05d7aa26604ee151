import type { Tab } from '../../harness';

/** Counts the errors that the page's own code sees, and the frames in which a broken image is on show. */
export const CHAT = `<!doctype html><meta charset="utf-8"><title>Chat</title><textarea></textarea><main></main><script>
  window.seen = { errors: 0, brokenFrames: 0 };
  function add(src) {
    const image = Object.assign(new Image(), { src, alt: 'picture', onerror: () => seen.errors++ });
    document.querySelector('main').append(image);
  }
  (function watch() {
    const shown = (image) => image.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if ([...document.images].some((image) => image.complete && !image.naturalWidth && shown(image))) seen.brokenFrames++;
    requestAnimationFrame(watch);
  })();
  JSON.parse(sessionStorage.history ?? '[]').forEach(add);
</script>`;

/** Shows images, and shows them again after a reload. */
export function show(tab: Tab, ...urls: string[]) {
  return tab.evaluate((sources) => {
    sessionStorage.history = JSON.stringify([...JSON.parse(sessionStorage.history ?? '[]'), ...sources]);
    for (const source of sources) window.add(source);
  }, urls);
}
