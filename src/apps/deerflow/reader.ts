import { type Fields, fields, items, parseJson, string } from '../common/json';
import { SavedResults } from '../common/saved-results';
import {
  type Api,
  type AppLink,
  type Connection,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
  wholeReply,
} from '../common/stream-reader';
import { Transcript } from '../common/transcript';
import { LangChainMessages } from '../langgraph/messages';
import { Runs } from '../langgraph/run';
import { History } from './history';
import { StoredSteps } from './stored-steps';

const ROUTE = /^(.*)\/api\/(?:langgraph\/)?threads\/([^/]+)\/([^?]+)/;

/** DeerFlow: LangGraph's server-sent events, and the thread's history and state. */
export class DeerFlowReader implements StreamReader {
  private readonly threads = new Map<string, { runs: Runs; history: History }>();
  private readonly steps = new StoredSteps();
  /** Where the latest run was started or joined. */
  private server?: { prefix: string; api: Api };

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, prefix = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread) return this.readSearch(fields(fields(parseJson(body)).metadata));
    const { runs, history } = this.threadOf(thread);
    const { messages } = runs;
    if (rest.endsWith('/events')) return wholeReply((reply) => this.steps.read(items(reply), messages));
    if (rest === 'messages/page') return history.readFeed(/[?&]before_seq=/.test(path));
    if (rest === 'state') return history.readState();
    if (rest === 'history') return history.readCheckpoints();
    this.server = { prefix, api };
    return runs.connect(rest, body);
  }

  async readThread(thread: string, app: AppLink): Promise<void> {
    const { prefix = '', api = {} } = this.server ?? {};
    const token = app.cookie('csrf_token');
    const route = `${prefix}/api/threads/${encodeURIComponent(thread)}/history`;
    const headers = { 'Content-Type': 'application/json', ...(token && { 'X-CSRF-Token': token }) };
    const reply = await app.post(route, headers, '{"limit":1}', api);
    const connection = this.connect(0, route, undefined, api);
    connection?.received(reply);
    connection?.end?.();
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const run = this.threads.get(thread)?.runs.current;
    if (!run || !this.server) throw new Error(NOTHING_RUNNING);
    const { prefix, api } = this.server;
    const token = app.cookie('csrf_token');
    const route = `${prefix}/api/threads/${thread}/runs/${run}/cancel?action=interrupt`;
    await app.post(route, token ? { 'X-CSRF-Token': token } : {}, undefined, api);
  }

  private threadOf(id: string): { runs: Runs; history: History } {
    let thread = this.threads.get(id);
    if (!thread) {
      const transcript = new Transcript(id, this.host);
      const messages = new LangChainMessages(transcript, new SavedResults(transcript));
      thread = { runs: new Runs(messages), history: new History(messages) };
      this.threads.set(id, thread);
    }
    return thread;
  }

  /** The page looks for a chat's side chat before it loads any of it. */
  private readSearch({
    deerflow_sidecar: isSideChat,
    parent_thread_id: parent,
  }: Fields): Connection | undefined {
    if (isSideChat !== true) return undefined;
    return wholeReply((reply) => {
      for (const { thread_id: thread, metadata } of items(reply).map(fields)) {
        if (string(thread) && fields(metadata).parent_thread_id === parent) {
          this.threadOf(string(thread)).runs.messages.transcript.sideChatOf(string(parent));
        }
      }
    });
  }
}
