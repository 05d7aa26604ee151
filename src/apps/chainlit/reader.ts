import type { Connection } from '../common/connections';
import { type Fields, fields, items, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import { CONNECT, socketIoEvents } from '../common/socket-io';
import { type AppLink, NOTHING_RUNNING, type ReaderHost, type StreamReader } from '../common/stream-reader';
import { ThreadLog } from '../common/thread-log';
import { Steps } from './steps';

const SENT = [CONNECT, 'client_message', 'edit_message'];
const RECEIVED =
  'first_interaction resume_thread task_start task_end new_message update_message stream_start stream_token ask'.split(
    ' ',
  );

/** Chainlit: one Socket.IO session for each chat. The page's address need not name the thread. */
export class ChainlitReader implements StreamReader {
  private readonly threads = new LazyMap((thread: string) => new Steps(new ThreadLog(thread, this.host)));
  private session?: { id: unknown; isNew: boolean };
  private current?: Steps;
  /** Turns that were sent before the server had named the thread. */
  private unnamed: string[] = [];
  private socket?: number;
  private running = false;
  private onEnded?: () => void;

  constructor(private readonly host: ReaderHost) {}

  connect(id: number, path: string, body: string | undefined): Connection {
    if (path.includes('transport=websocket')) this.socket = id;
    const sent = socketIoEvents(SENT, (data, name) => this.readSent(name, fields(data)));
    if (body) sent(body);
    return {
      sent,
      received: socketIoEvents(RECEIVED, (data, name) => this.readReceived(name, fields(data))),
    };
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    if (!this.running || this.current?.log.transcript.thread !== thread) throw new Error(NOTHING_RUNNING);
    if (this.socket === undefined)
      throw new Error("Sluice cannot stop this run. Use the app's own Stop button.");
    await app.send(this.socket, '42["stop"]', new Promise((confirm) => (this.onEnded = confirm)));
  }

  private readSent(name: string, { sessionId, threadId, clientType, message }: Fields): void {
    if (name !== CONNECT) {
      const text = string(fields(message).output);
      if (this.current) this.current.log.user(text);
      else this.unnamed.push(text);
    } else if (clientType && sessionId !== this.session?.id) {
      // "New chat" opens another session, and a dropped connection the same one again.
      if (this.current && !threadId) this.host.emit({ type: 'open' });
      this.session = { id: sessionId, isNew: !threadId };
      this.current = undefined;
      this.running = false;
    }
  }

  private readReceived(name: string, data: Fields): void {
    if (name === 'task_start' || name === 'task_end') {
      this.running = name === 'task_start';
      if (this.running) this.current?.log.transcript.heard();
      else this.onEnded?.();
      return;
    }
    const step = name === 'ask' ? fields(data.msg) : data;
    this.enter(string(name === 'resume_thread' ? data.id : (step.threadId ?? step.thread_id)));
    const steps = this.current;
    if (!steps || name === 'first_interaction') return;
    if (name === 'stream_token') steps.readToken(step);
    else if (name === 'stream_start') steps.readStart(step);
    else if (name !== 'resume_thread') steps.read(step);
    else {
      const { transcript } = steps.log;
      transcript.replay(() => {
        for (const stored of items(data.steps)) steps.read(fields(stored));
        transcript.start(true);
      });
    }
  }

  private enter(thread: string): void {
    if (!thread || this.current) return;
    const steps = this.threads.of(thread);
    this.current = steps;
    this.host.emit({ type: 'open', thread });
    for (const text of this.unnamed.splice(0)) steps.log.user(text);
    if (this.session?.isNew) steps.log.transcript.start(true);
  }
}
