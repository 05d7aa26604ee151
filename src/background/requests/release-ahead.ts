import { parseUrl, withoutFragment } from '../../policy/address';
import { writtenImages } from '../../policy/conversation/written-images';
import type { Followed } from '../conversations/conversations';
import type { Pause } from '../settings/pause';
import type { TabSites } from '../tabs/tab-sites';
import type { Checkpoint } from './checkpoint';
import { needNoSettling, type SkipNeeds } from './skip-settling';
import type { PageRequest } from './verdicts';

interface Needs extends SkipNeeds {
  checkpoint: Checkpoint;
  pause: Pause;
  tabs: TabSites;
}

/**
 * For a floor that cannot hold a request: judges the images that need no settling as soon as the model has written them,
 * so that they need not fail first. A history is left out, since the page may never ask for its images, and a release
 * is paid for.
 */
export function releaseWrittenImages(needs: Needs): void {
  needs.conversations.recorded.add((event, followed) =>
    event.type === 'model' && !event.history
      ? release(needs, writtenImages(event.text), followed)
      : undefined,
  );
}

async function release(needs: Needs, written: readonly string[], followed: Followed): Promise<void> {
  if (written.length === 0) return;
  const { tabId, thread } = followed;
  const { incognito } = await needs.tabs.info(tabId);
  const site = needs.settings.site(followed.site);
  const shown = needs.conversations.shownIn(followed.site, tabId).find((each) => each.thread === thread);
  if (!site || !shown || needs.pause.until !== undefined) return;
  const urls = new Set(written.map((url) => withoutFragment(parseUrl(url)?.href ?? url)));
  for (const judged of shown.conversation.answerRequests) urls.delete(judged.url);
  const images = [...urls].map(
    (url): PageRequest => ({
      ...{ site, tabId, frameId: 0, incognito },
      request: { url, channel: 'image', method: 'GET' },
      resume: 'element',
    }),
  );
  if (needNoSettling(needs, images)) await needs.checkpoint.releaseAhead(images);
}
