import { fields, items, parseJson, string } from '../common/json';
import {
  type Api,
  type AppLink,
  type Connection,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
  wholeReply,
} from '../common/stream-reader';
import { noKnownTools } from '../common/tool-results';
import { Transcript } from '../common/transcript';
import { LangChainMessages } from './messages';
import { Runs } from './run';

const ROUTE = /^([^?]*\/threads\/([^/]+))\/(history|state|runs\/[^?]+)/;

/** Any LangGraph server whose state has `messages`: a run's server-sent events, and the thread's history. */
export class LangGraphReader implements StreamReader {
  private readonly threads = new Map<string, Runs>();
  /** Where each thread's latest run was started or joined. */
  private readonly servers = new Map<string, { base: string; api: Api }>();

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, base = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread || (rest === 'runs/stream' && !string(fields(parseJson(body)).assistant_id)))
      return undefined;
    const runs = this.runsOf(thread);
    const { messages } = runs;
    if (!rest.startsWith('runs/')) return wholeReply((reply) => readState(reply, messages));
    this.servers.set(thread, { base, api });
    const { received } = runs.connect(rest, body);
    return {
      received,
      end() {
        messages.finishCalls();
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

  private runsOf(thread: string): Runs {
    const runs =
      this.threads.get(thread) ??
      new Runs(new LangChainMessages(new Transcript(thread, this.host, { knownTools: noKnownTools })));
    this.threads.set(thread, runs);
    return runs;
  }
}

/** The thread's state, or a list of its states with the newest first. */
function readState(reply: unknown, messages: LangChainMessages): void {
  const state = fields(Array.isArray(reply) ? reply[0] : reply);
  const all = items(fields(state.values).messages);
  const isLangChain = all.length > 0 && all.every((message) => string(fields(message).type));
  if (isLangChain && Array.isArray(state.next)) messages.readHistory(all, fields(all[0]).type === 'tool');
}
