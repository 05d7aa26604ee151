import { isInSandbox, LINK_FIELD, leavesFor, PREVIEW_LINK, passUp } from '../protocol/preview-link';
import type { Previews } from './narrow-previews';
import { wrapMethod } from './wrap';

/** Keeps the links of a narrowed frame working, as far as the app's own flags allowed them. */
export function relayPreviewLinks(previews: Previews): void {
  addEventListener(
    'message',
    (event) => {
      const given = event.data?.[LINK_FIELD];
      if (!given) return;
      event.stopImmediatePropagation();
      const link = { url: String(given.url), newTab: given.newTab === true };
      if (!previews.mayLeave(event.source, link.newTab)) return;
      if (isInSandbox()) passUp(link);
      else dispatchEvent(new CustomEvent(PREVIEW_LINK, { detail: JSON.stringify(link) }));
    },
    true,
  );
  if (!isInSandbox()) return;
  wrapMethod(window, 'open', (open, self, args: Parameters<typeof window.open>): Window | null => {
    const url = args[0] && URL.parse(args[0], document.baseURI)?.href;
    const way = leavesFor(args[1] || '_blank');
    if (!url || !way) return Reflect.apply(open, self, args);
    passUp({ url, newTab: way === 'new-tab' });
    return null;
  });
}
