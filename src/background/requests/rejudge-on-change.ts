import { privateTextOf } from '../../policy/conversation/conversation';
import type { ConversationEvent } from '../../policy/conversation/conversation-event';
import { threadNamed } from '../conversations/tab-threads';
import { throttle } from '../throttle';
import { type RejudgeNeeds, rejudge } from './rejudge';

export const REJUDGE_MS = 300;

/**
 * A new source may vouch for an item that waits, and new private text may turn it into a leak. Only the
 * conversation that has the news is opened: opening the others would index them again and count as using them.
 */
export function rejudgeOnConversationChange(needs: RejudgeNeeds): void {
  let changed = new Set<string>();
  const rejudgeSoon = throttle(() => {
    const threads = changed;
    changed = new Set();
    return rejudge(needs, ({ item, thread }) => threads.has(`${item.site} ${thread}`));
  }, REJUDGE_MS);
  needs.conversations.recorded.add((event, { site, tabId, thread, parent }) => {
    if (event.type === 'open' && event.continues !== undefined) {
      const draft = threadNamed(event.continues, tabId);
      for (const entry of needs.queue.requests())
        if (entry.item.site === site && entry.thread === draft) needs.queue.put({ ...entry, thread });
    }
    // A question also says whether a file is unread.
    if (!affectsVerdicts(event) && event.type !== 'read-file' && event.type !== 'unread-file') return;
    changed.add(`${site} ${thread}`);
    // A side chat's image is filed under the main thread until something names it.
    if (parent) changed.add(`${site} ${parent}`);
    rejudgeSoon();
  });
}

export function affectsVerdicts(event: ConversationEvent): boolean {
  return event.type === 'sources' || !!privateTextOf(event) || !!event.history;
}
