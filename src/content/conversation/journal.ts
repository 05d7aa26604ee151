import { type ConversationEvent, TAB_THREAD } from '../../policy/conversation/conversation-event';
import type { Replay } from '../../protocol/frame-messages';

/** Twice what the background holds of one conversation, since a draft's files are reported again under its id. */
const MAX_CHARS = 16_000_000;

interface Thread {
  entries: { event: ConversationEvent; size: number }[];
  isWhole: boolean;
}

/** What this page has reported of each thread, for when the background has had to give it up. */
export class Journal {
  /** The one used longest ago comes first. */
  private readonly threads = new Map<string, Thread>();
  private shown = TAB_THREAD;
  private size = 0;

  add(event: ConversationEvent): void {
    if (event.type === 'open') {
      this.shown = event.thread ?? TAB_THREAD;
      const draft = event.continues === undefined ? [] : (this.threads.get(event.continues)?.entries ?? []);
      for (const entry of [...draft]) this.add({ ...entry.event, thread: this.shown });
      return;
    }
    const name = event.thread ?? this.shown;
    const thread = this.threads.get(name) ?? { entries: [], isWhole: true };
    this.threads.delete(name);
    this.threads.set(name, thread);
    const size = JSON.stringify(event).length;
    thread.entries.push({ event, size });
    this.size += size;
    if (this.size > MAX_CHARS) this.dropOldest();
  }

  replay(name: string): Replay {
    // The background has its own id for the tab's one conversation.
    const thread = this.threads.get(name.startsWith('tab:') ? TAB_THREAD : name);
    return { events: thread?.entries.map(({ event }) => event) ?? [], isWhole: thread?.isWhole ?? false };
  }

  /** Drops a tenth at once, so that it is seldom done. */
  private dropOldest(): void {
    for (const thread of this.threads.values()) {
      let count = 0;
      for (const { size } of thread.entries) {
        if (this.size <= MAX_CHARS * 0.9) break;
        this.size -= size;
        count++;
      }
      thread.entries.splice(0, count);
      thread.isWhole &&= count === 0;
    }
  }
}
