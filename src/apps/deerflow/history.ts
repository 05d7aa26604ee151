import { type Connection, wholeReply } from '../common/connections';
import { fields, items, string } from '../common/json';
import type { LangChainMessages } from '../langgraph/messages';

/**
 * What DeerFlow has stored of one thread. A summary replaces the first messages of its state, so each route has
 * its own way, or none, of showing that it reaches back to the start.
 */
export class History {
  private feedsLoading = 0;
  private checkpoint?: readonly unknown[];

  constructor(private readonly messages: LangChainMessages) {}

  /** A page of the messages as they happened. */
  readFeed(older: boolean): Connection {
    this.feedsLoading++;
    return wholeReply((reply) => {
      const { data, has_more: hasMore } = fields(reply);
      const rows = items(data).map(fields);
      // A restart can empty the feed. The next run fills it from the state, as branching a chat does.
      const { checkpoint_history_seed: refilled, branch_seed: branched } = fields(rows[0]?.metadata);
      const startMissing = hasMore === true || !!refilled || !!branched;
      const all = rows.map(({ content }) => content);
      this.feedsLoading--;
      if (all.length > 0) this.messages.readHistory(all, startMissing, older);
      this.readCheckpoint();
    });
  }

  readState(reply: unknown): void {
    const { messages, summary_text: summary } = fields(fields(reply).values);
    this.messages.readSummary(string(summary));
    if (Array.isArray(messages)) this.messages.readHistory(messages, !!summary);
  }

  /** The newest states. They leave out the summary, so they never prove the start. */
  readCheckpoints(reply: unknown): void {
    this.checkpoint = items(fields(fields(items(reply)[0]).values).messages);
    this.readCheckpoint();
  }

  /** The page loads both at once. The feed goes first, since a message is read once and the feed may be whole. */
  private readCheckpoint(): void {
    const { checkpoint, messages } = this;
    if (this.feedsLoading > 0 || !checkpoint?.length) return;
    this.checkpoint = undefined;
    messages.readHistory(checkpoint, !messages.transcript.startSeen);
  }
}
