import type { ConversationEvent } from '../../policy/conversation/conversation-event';

const MAX_WAITING = 20;

/** The page's side chats. One gets its thread only when its first turn is sent, so typed text waits for a turn. */
export class SideChats {
  private readonly threads = new Set<string | undefined>();
  private waiting: string[] = [];

  has(thread: string | undefined): boolean {
    return this.threads.has(thread);
  }

  typed(text: string): void {
    this.waiting = [...this.waiting, text].slice(-MAX_WAITING);
  }

  /** Takes an event of the stream, and returns those that must go before it. */
  read({ type, thread, history }: ConversationEvent): ConversationEvent[] {
    if (type === 'side-chat') this.threads.add(thread);
    if (type !== 'user' || history || !this.has(thread)) return [];
    return this.waiting.splice(0).map((text) => ({ type: 'typed', thread, text }));
  }
}
