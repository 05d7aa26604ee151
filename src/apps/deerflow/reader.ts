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
import { StoredSteps } from './stored-steps';

const ROUTE = /^(.*)\/api\/(?:langgraph\/)?threads\/([^/]+)\/([^?]+)/;

/** DeerFlow: LangGraph's server-sent events, and the thread's history and state. */
export class DeerFlowReader implements StreamReader {
  private readonly threads = new Map<string, Runs>();
  private readonly steps = new StoredSteps();
  /** Where the latest run was started or joined. */
  private server?: { prefix: string; api: Api };

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, prefix = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread) return this.readSearch(fields(fields(parseJson(body)).metadata));
    const runs = this.runsOf(thread);
    const { messages } = runs;
    if (rest.endsWith('/events')) return wholeReply((reply) => this.steps.read(items(reply), messages));
    if (!rest.startsWith('runs/')) {
      return wholeReply((reply) => readHistory(reply, messages, /[?&]before_seq=/.test(path)));
    }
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
    const run = this.threads.get(thread)?.current;
    if (!run || !this.server) throw new Error(NOTHING_RUNNING);
    const { prefix, api } = this.server;
    const token = app.cookie('csrf_token');
    const route = `${prefix}/api/threads/${thread}/runs/${run}/cancel?action=interrupt`;
    await app.post(route, token ? { 'X-CSRF-Token': token } : {}, undefined, api);
  }

  private runsOf(thread: string): Runs {
    let runs = this.threads.get(thread);
    if (!runs) {
      const transcript = new Transcript(thread, this.host);
      runs = new Runs(new LangChainMessages(transcript, new SavedResults(transcript)));
      this.threads.set(thread, runs);
    }
    return runs;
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
          this.runsOf(string(thread)).messages.transcript.sideChatOf(string(parent));
        }
      }
    });
  }
}

/** A page of messages, the thread's state, or a list of its states with the newest first. */
function readHistory(reply: unknown, messages: LangChainMessages, older: boolean): void {
  const { data, has_more: hasMore, values } = fields(Array.isArray(reply) ? reply[0] : reply);
  const state = fields(values);
  const all = Array.isArray(data) ? data.map((row) => fields(row).content) : state.messages;
  if (Array.isArray(all)) messages.readHistory(all, hasMore === true || !!state.summary_text, older);
}
