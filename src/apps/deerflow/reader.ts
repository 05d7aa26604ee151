import { type Connection, wholeReply } from '../common/connections';
import { type Fields, fields, items, parseJson, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import { SavedResults } from '../common/saved-results';
import {
  type Api,
  type AppLink,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
} from '../common/stream-reader';
import { Transcript } from '../common/transcript';
import { LangChainMessages } from '../langgraph/messages';
import { Runs } from '../langgraph/run';
import { History } from './history';
import { StoredSteps } from './stored-steps';

const ROUTE = /^(.*)\/api\/(?:langgraph\/)?threads\/([^/]+)\/([^?]+)/;

/** DeerFlow: LangGraph's server-sent events, and the thread's history and state. */
export class DeerFlowReader implements StreamReader {
  private readonly threads = new LazyMap((thread: string) => {
    const transcript = new Transcript(thread, this.host);
    const messages = new LangChainMessages(transcript, new SavedResults(transcript));
    return {
      transcript,
      runs: new Runs(messages),
      history: new History(messages),
      steps: new StoredSteps(messages),
    };
  });
  /** Where the latest run was started or joined. */
  private server?: { prefix: string; api: Api };

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, prefix = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread) return this.readSearch(fields(fields(parseJson(body)).metadata));
    const { runs, history, steps } = this.threads.of(thread);
    if (rest.endsWith('/events')) return wholeReply((reply) => steps.read(items(reply)));
    if (rest === 'messages/page') return history.readFeed(/[?&]before_seq=/.test(path));
    if (rest === 'state') return wholeReply((reply) => history.readState(reply));
    if (rest === 'history') return wholeReply((reply) => history.readCheckpoints(reply));
    this.server = { prefix, api };
    return runs.connect(rest, body);
  }

  async readThread(thread: string, app: AppLink): Promise<void> {
    const { prefix = '', api = {} } = this.server ?? {};
    const token = app.cookie('csrf_token');
    const route = `${prefix}/api/threads/${encodeURIComponent(thread)}/history`;
    const headers = { 'Content-Type': 'application/json', ...(token && { 'X-CSRF-Token': token }) };
    const reply = await app.post(route, headers, '{"limit":1}', api);
    this.threads.of(thread).history.readCheckpoints(parseJson(reply));
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const run = this.threads.get(thread)?.runs.current;
    if (!run || !this.server) throw new Error(NOTHING_RUNNING);
    const { prefix, api } = this.server;
    const token = app.cookie('csrf_token');
    const route = `${prefix}/api/threads/${thread}/runs/${run}/cancel?action=interrupt`;
    await app.post(route, token ? { 'X-CSRF-Token': token } : {}, undefined, api);
  }

  /** The page looks for a chat's side chat before it loads any of it. */
  private readSearch(wanted: Fields): Connection | undefined {
    const { deerflow_sidecar: isSideChat, parent_thread_id: parent } = wanted;
    if (isSideChat !== true) return undefined;
    return wholeReply((reply) => {
      for (const { thread_id: thread, metadata } of items(reply).map(fields)) {
        if (string(thread) && fields(metadata).parent_thread_id === parent) {
          this.threads.of(string(thread)).transcript.sideChatOf(string(parent));
        }
      }
    });
  }
}
