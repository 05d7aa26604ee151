import { RecentMap } from '../../engine/recent-map';
import { urlsTypedIn } from '../../policy/conversation/provenance';
import type { Conversations } from './conversations';

const MAX_TABS = 50;
const CARRY_MS = 60_000;

/**
 * Some apps, Khoj among them, take the first message on one page and send it from the next. A URL in a user
 * turn is therefore sourced if the person has just typed it in the same tab.
 */
export function carryTypedUrls(conversations: Conversations): void {
  const lastTyped = new RecentMap<string, { urls: string[]; at: number }>(MAX_TABS);
  conversations.recorded.add((event, { site, tabId, conversation }) => {
    const key = `${tabId} ${site}`;
    if (event.type === 'typed') lastTyped.set(key, { urls: urlsTypedIn(event.text), at: Date.now() });
    const typed = lastTyped.get(key);
    if (event.type !== 'user' || !typed || Date.now() - typed.at > CARRY_MS) return;
    const sent = new Set(urlsTypedIn(event.text));
    for (const url of typed.urls) if (sent.has(url)) conversation.provenance.addSource(url, 'typed');
  });
}
