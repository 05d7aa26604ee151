import { type Fields, fields, string } from './json';
import { LazyMap } from './lazy-map';
import type { AppLink, ReaderHost } from './stream-reader';
import { ThreadLog } from './thread-log';

/** The page may be running a tool, and go on after it. */
const NO_REQUEST = 'No request of this chat is open now. If the app goes on, use its own Stop button.';

/** What a stream shows of itself by its first event. */
export interface Opening {
  /** Absent for an `EventSource`. */
  method?: string;
  path: string;
  body: Fields;
  /** From the AI SDK's header. */
  version?: string;
  first: Fields;
}

/** A format in which the page sends the conversation to a route of the app's choice, and the reply is the stream. */
export interface ReplyFormat {
  matches(opening: Opening): boolean;
  readRequest(body: Fields, log: ThreadLog): void;
  /** Makes what reads one stream's events. That returns false for an event which the format does not have. */
  eventReader(log: ThreadLog): (event: Fields) => boolean;
}

export interface Reply {
  event(event: unknown): void;
  end(): void;
}

/**
 * Reads the streams of such formats. Their ids need not be those in the page's address, so a run belongs to the
 * thread that the tab shows when it starts.
 */
export class ReplyReader {
  private readonly logs = new LazyMap((thread: string) => new ThreadLog(thread, this.host));
  private readonly running = new Map<number, { thread: string; ended: Promise<void> }>();

  constructor(private readonly host: ReaderHost) {}

  read(id: number, format: ReplyFormat, body: Fields): Reply {
    const thread = this.host.shownThread();
    const log = this.logs.of(thread);
    let confirm = (): void => undefined;
    this.running.set(id, { thread, ended: new Promise((resolve) => (confirm = resolve)) });
    format.readRequest(body, log);
    this.host.emit({ type: 'followed', thread });
    const read = format.eventReader(log);
    return {
      event(event) {
        if (!read(fields(event))) log.transcript.notUnderstood();
      },
      end: () => {
        this.running.delete(id);
        confirm();
        log.finishCalls();
      },
    };
  }

  /** These formats have no route for it: the page's own Stop button ends the request too. */
  async stop(threads: readonly string[], app: AppLink): Promise<void> {
    const runs = [...this.running].filter(([, { thread }]) => threads.includes(thread));
    if (runs.length === 0) throw new Error(NO_REQUEST);
    await Promise.all(runs.map(([id, { ended }]) => app.abort(id, ended)));
  }
}

/** Reads the messages of a request. All are history, but for a user turn at the end, which is being sent now. */
export function readSent(
  messages: readonly unknown[],
  log: ThreadLog,
  read: (message: Fields, log: ThreadLog) => void,
): void {
  const all = messages.map(fields);
  const turn = all.at(-1)?.role === 'user' ? all.pop() : undefined;
  const first = all.find(({ role }) => !/^(system|developer)$/.test(string(role)));
  // An app may send only the end of a long conversation.
  const startMissing = first?.role === 'tool';
  log.transcript.replay(
    () => {
      for (const message of all) read(message, log);
    },
    { startMissing },
  );
  if (turn) read(turn, log);
}
