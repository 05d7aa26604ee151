import { type Connection, wholeReply } from '../common/connections';
import { type Fields, fields, items, parseJson, string } from '../common/json';
import type { AppLink, ReaderHost, StreamReader } from '../common/stream-reader';
import { DSH_SELECTION_KEY } from './routes';
import { DshSessions } from './sessions';

const ROUTE = /^(.*)\/api\/([\w./]+)/;

/**
 * DeepSeek Harness. In 0.1.0 two sockets carry every session, and a method is named `session.cancel`. In 0.1.5
 * the page opens a stream on one socket for each session that it shows, and the method is `session/cancel`.
 */
export class DshReader implements StreamReader {
  private readonly sessions: DshSessions;
  private prefix = '';
  private selected?: string;

  constructor(private readonly host: ReaderHost) {
    this.sessions = new DshSessions(host);
  }

  stored(key: string, value: string): void {
    if (key !== DSH_SELECTION_KEY) return;
    const { sessionId, subagentAddress } = fields(parseJson(value));
    this.sessionAt(fields(subagentAddress));
    this.selected = string(sessionId);
    this.show(this.selected);
  }

  connect(_id: number, path: string, body: string | undefined): Connection {
    const [, prefix = '', method = ''] = ROUTE.exec(path) ?? [];
    this.prefix = prefix;
    this.sessions.streamsAll = !/^remote\.|\//.test(method);
    if (method === 'remote.mux') return this.readStreams();
    if (method.startsWith('events.')) {
      return {
        received: (frame) => {
          const payload = fields(fields(parseJson(frame)).payload);
          this.sessions.listed(payload);
          this.sessions.live(string(payload.sessionId), fields(payload.event));
        },
      };
    }
    return this.readCall(method, requestIn(parseJson(body)));
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const rpc = async (method: string, payload: object): Promise<void> => {
      const rpcId = `sluice-${Date.now()}-${Math.random().toString(36).slice(2)}`;
      const body = JSON.stringify({ type: 'client-request', rpcId, method, payload });
      const reply = await app.post(
        `${this.prefix}/api/${method}`,
        { 'content-type': 'application/json' },
        body,
      );
      const { ok, error } = fields(fields(parseJson(reply)).result);
      if (ok === false) throw new Error(`The app refused to stop the run: ${string(fields(error).message)}`);
    };
    const isOld = this.sessions.streamsAll;
    // A sub-agent in the background outlives its parent's turn. One in the foreground refuses, and ends with it.
    await Promise.allSettled(
      this.sessions.runningBelow(thread).map((child) => {
        const args = { ...child, mode: 'continuable' };
        return isOld ? rpc('subagent.interrupt', args) : rpc('subagents/interruptByParent', { args });
      }),
    );
    const request = { sessionId: thread };
    await (isOld ? rpc('session.cancel', request) : rpc('session/cancel', { args: { request } }));
  }

  private show(session: string): void {
    this.host.emit({ type: 'open', thread: session ? this.sessions.rootOf(session) : undefined });
  }

  /** The session that a request names. */
  private sessionAt(request: Fields): string {
    const { sessionId, childSessionId, parentSessionId } = fields(request.address ?? request);
    this.sessions.adopt(childSessionId, parentSessionId);
    return string(sessionId) || string(childSessionId);
  }

  private readCall(method: string, request: Fields): Connection {
    const session = this.sessionAt(request);
    // History is also fetched for sessions in the background, so it names the shown one only as a last resort.
    if (session && (method.endsWith('prompt') || !this.selected)) this.show(session);
    return wholeReply((reply) => {
      const value = fields(fields(fields(reply).result).value);
      for (const each of items(value.items)) this.sessions.listed(fields(each));
      for (const each of items(value.entries)) this.sessions.adopt(fields(each).id, request.parentSessionId);
      const records = value.records ?? value.events;
      if (!session || !Array.isArray(records)) return;
      this.sessions.history(session, records, value.hasMore === true, request.beforeSeq !== undefined);
    });
  }

  private readStreams(): Connection {
    // An item names only its stream.
    const streams = new Map<unknown, (item: Fields) => void>();
    return {
      sent: (frame) => {
        const message = fields(parseJson(frame));
        const { type, streamId, endpoint } = message;
        if (type === 'cancel') streams.delete(streamId);
        if (type !== 'open') return;
        if (endpoint === '$events') streams.set(streamId, (item) => this.readHostItem(item));
        const session = endpoint === 'session/follow' && this.sessionAt(requestIn(message));
        if (!session) return;
        if (!this.selected) this.show(session);
        streams.set(streamId, (item) => this.readSessionItem(session, item));
      },
      received: (frame) => {
        const { type, streamId, value } = fields(parseJson(frame));
        if (type === 'item') streams.get(streamId)?.(fields(value));
        else if (type === 'end' || type === 'error') streams.delete(streamId);
      },
    };
  }

  private readHostItem({ event, args }: Fields): void {
    const [subject, running] = items(args);
    if (event === 'api-session/added') this.sessions.listed(fields(subject));
    if (event === 'api-session/status') this.sessions.setRunning(string(subject), running === true);
  }

  private readSessionItem(session: string, { type, records, hasMore, event, frame }: Fields): void {
    if (type === 'snapshot' && Array.isArray(records)) {
      this.sessions.history(session, records, hasMore === true, false);
    } else if (type === 'event') {
      this.sessions.live(session, fields(event));
    } else if (type === 'assistant-stream') {
      this.sessions.chunk(session, string(fields(frame).attemptId), fields(fields(frame).chunk));
    }
  }
}

/** 0.1.5 wraps a request in `args`, and mostly in `request` too. */
function requestIn(message: unknown): Fields {
  const payload = fields(fields(message).payload);
  return fields(fields(payload.args).request ?? payload.args ?? payload);
}
