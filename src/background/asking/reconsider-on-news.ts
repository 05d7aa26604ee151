import type { Services } from '../services';
import { throttle } from '../throttle';

const PAUSE_MS = 300;

/**
 * A new source may vouch for an item that waits, and new private text may turn it into a leak. Only the
 * conversation that has the news is opened: opening the others would index them again and count as using them.
 */
export function reconsiderOnNews({
  conversations,
  checkpoint,
}: Pick<Services, 'conversations' | 'checkpoint'>): void {
  let changed = new Set<string>();
  const reconsiderSoon = throttle(() => {
    const threads = changed;
    changed = new Set();
    return checkpoint.reconsider(
      ({ item, thread }) => item.basis === 'composed' && threads.has(`${item.site} ${thread}`),
    );
  }, PAUSE_MS);
  conversations.recorded.add((event, { site, thread, parent }) => {
    if (event.type !== 'sources' && event.type !== 'private' && !event.history) return;
    changed.add(`${site} ${thread}`);
    // A side chat's image is filed under the main thread until something names it.
    if (parent) changed.add(`${site} ${parent}`);
    reconsiderSoon();
  });
}
