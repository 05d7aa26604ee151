import { type Connection, jsonEvents, wholeReply } from '../common/connections';
import { type Fields, fields, items, parseJson, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import {
  type Api,
  type AppLink,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
} from '../common/stream-reader';
import { ThreadLog } from '../common/thread-log';
import { knownTools, readPart } from './parts';

const SESSION_ROUTE = /^([^?]*)\/session\/(\w+)\/\w+\??(.*)/;

/** OpenCode's web interface: a turn is posted, and one stream tells of every session on the server. */
export class OpenCodeReader implements StreamReader {
  /** The sessions that this page has opened. Of the others it may have missed the start. */
  private readonly logs = new LazyMap((session: string) => new ThreadLog(session, this.host, { knownTools }));
  /** For a sub-agent's session, the threads in which its work counts. */
  private readonly parents = new Map<string, ThreadLog[]>();
  private readonly userMessages = new Set<unknown>();
  /** The directory of each session that is running. */
  private readonly running = new Map<string, string>();
  private server?: { prefix: string; api: Api };

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, , session, query] = SESSION_ROUTE.exec(path) ?? [];
    const turn = fields(parseJson(body));
    if (!session) {
      this.server = { prefix: path.replace(/\/global\/event.*/, ''), api };
      return jsonEvents((event) => this.readEvent(fields(event)));
    }
    // Other apps have such paths too, and a stream that this reader took would be lost to theirs.
    if (body && !Array.isArray(turn.parts) && !turn.command) return undefined;
    const log = this.logs.of(session);
    if (!body) return wholeReply((reply) => readHistory(reply, new URLSearchParams(query), log));
    const typed = items(turn.parts)
      .map(fields)
      .filter(({ synthetic }) => !synthetic);
    log.user([...typed.map(({ text }) => text), turn.command, turn.arguments].map(string).join('\n').trim());
    return undefined;
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const directory = this.running.get(thread);
    if (directory === undefined || !this.server) throw new Error(NOTHING_RUNNING);
    const { prefix, api } = this.server;
    const query = new URLSearchParams({ directory });
    await app.post(`${prefix}/session/${thread}/abort?${query}`, {}, undefined, api);
  }

  private logsOf(session: string): ThreadLog[] {
    return [this.logs.get(session) ?? [], this.parents.get(session) ?? []].flat();
  }

  private readEvent({ directory, payload }: Fields): void {
    const { type, properties } = fields(payload);
    const { sessionID, info: about, part: given, partID, delta, status } = fields(properties);
    const [info, part] = [fields(about), fields(given)];
    const session = string(sessionID ?? part.sessionID ?? info.sessionID ?? info.id);
    if (type === 'session.created') {
      const above = this.logsOf(string(info.parentID));
      if (above.length > 0) this.parents.set(session, above);
    } else if (type === 'session.status') {
      if (fields(status).type === 'idle') this.running.delete(session);
      else this.running.set(session, string(directory));
    }
    for (const log of this.logsOf(session)) {
      if (type === 'message.updated') {
        if (info.role === 'user') this.userMessages.add(info.id);
      } else if (type === 'message.part.delta') {
        log.transcript.modelPiece(string(partID), string(delta));
      } else if (type === 'message.part.updated') {
        log.transcript.heard();
        readPart(part, log.transcript.thread === session && this.userMessages.has(part.messageID), log);
      } else if (/^message\.(?!(part\.)?removed$)/.test(string(type))) {
        log.transcript.notUnderstood();
      }
    }
  }
}

/** The page asks for the latest messages, and for those `before` them when the person scrolls up. */
function readHistory(reply: unknown, query: URLSearchParams, log: ThreadLog): void {
  if (!Array.isArray(reply) || !reply.every((message) => fields(message).info)) return;
  const { transcript } = log;
  const startMissing = reply.length >= (Number(query.get('limit')) || Number.POSITIVE_INFINITY);
  transcript.replay(
    () => {
      for (const { info, parts } of reply.map(fields)) {
        for (const part of items(parts)) readPart(fields(part), fields(info).role === 'user', log);
      }
      transcript.start(!startMissing);
    },
    { startMissing, backdatedAfter: query.has('before') ? '' : undefined },
  );
}
