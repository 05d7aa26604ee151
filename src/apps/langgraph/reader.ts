import { type Connection, wholeReply } from '../common/connections';
import { fields, items, parseJson, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import {
  type Api,
  type AppLink,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
} from '../common/stream-reader';
import { noKnownTools } from '../common/tool-results';
import { Transcript } from '../common/transcript';
import { LangChainMessages } from './messages';
import { Runs } from './run';

const ROUTE = /^([^?]*\/threads\/([^/]+))\/(history|state|runs\/[^?]+)/;

/** Any LangGraph server whose state has `messages`: a run's server-sent events, and the thread's history. */
export class LangGraphReader implements StreamReader {
  private readonly threads = new LazyMap((thread: string) => {
    const transcript = new Transcript(thread, this.host, { knownTools: noKnownTools });
    return new Runs(new LangChainMessages(transcript));
  });
  /** Where each thread's latest run was started or joined. */
  private readonly servers = new Map<string, { base: string; api: Api }>();

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, base = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread || (rest === 'runs/stream' && !string(fields(parseJson(body)).assistant_id)))
      return undefined;
    const runs = this.threads.of(thread);
    const { messages } = runs;
    if (!rest.startsWith('runs/')) return wholeReply((reply) => readState(reply, messages));
    this.servers.set(thread, { base, api });
    const { received } = runs.connect(rest, body);
    return {
      received,
      end() {
        messages.partial.finish();
        // A graph may keep its conversation under another key, or stream in a mode that is not read.
        if (rest === 'runs/stream' && runs.hasOnlyUnknownEvents) messages.transcript.notUnderstood();
      },
    };
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const run = this.threads.get(thread)?.current;
    const server = this.servers.get(thread);
    if (!run || !server) throw new Error(NOTHING_RUNNING);
    await app.post(`${server.base}/runs/${run}/cancel?action=interrupt`, {}, undefined, server.api);
  }
}

/** The thread's state, or a list of its states with the newest first. */
function readState(reply: unknown, messages: LangChainMessages): void {
  const state = fields(Array.isArray(reply) ? reply[0] : reply);
  const all = items(fields(state.values).messages);
  const isLangChain = all.length > 0 && all.every((message) => string(fields(message).type));
  if (isLangChain && Array.isArray(state.next)) messages.readHistory(all, fields(all[0]).type === 'tool');
}
