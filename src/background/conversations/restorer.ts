import { tellFrame } from '../tabs/tell-frame';
import type { Followed } from './conversation-store';
import type { Conversations } from './conversations';

/** Has the page send a conversation again when the background has given up its text, or lost it by stopping. */
export class Restorer {
  private readonly running = new Map<string, Promise<void>>();

  constructor(private readonly conversations: Conversations) {}

  /** Call this before judging for a tab. Those who wait go on in the order in which they called. */
  restoreShown(site: string, tabId: number): Promise<unknown> {
    return Promise.all(this.conversations.shownIn(site, tabId).map((followed) => this.restore(followed)));
  }

  async restore(followed: Followed): Promise<void> {
    const key = `${followed.site} ${followed.thread}`;
    const { isGone, wantsText } = followed.conversation;
    if ((isGone || wantsText) && !this.running.has(key))
      this.running.set(
        key,
        this.askPage(followed).finally(() => this.running.delete(key)),
      );
    await this.running.get(key);
  }

  private async askPage(followed: Followed): Promise<void> {
    const replay = await tellFrame({ tabId: followed.tabId, frameId: 0 }, 'replay', followed.thread);
    const { conversation } = followed;
    conversation.wantsText = false;
    if (replay && conversation.isGone) this.conversations.replay(followed, replay);
    else for (const event of replay?.events ?? []) if (event.type === 'private') conversation.record(event);
  }
}
