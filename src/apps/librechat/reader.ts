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
import { knownTools, readMessage, readStreamEvent } from './messages';

const CHAT_ROUTE = /^([^?]*\/api\/agents\/chat)(?:\/stream\/([^/?]+))?/;

/** LibreChat: a turn is posted, its stream is joined by id, and a conversation's messages are loaded whole. */
export class LibreChatReader implements StreamReader {
  private readonly logs = new LazyMap((thread: string) => new ThreadLog(thread, this.host, { knownTools }));
  /** The thread of each stream that was started here. Any other stream has the id of its conversation. */
  private readonly streams = new Map<string, string>();
  private readonly runs = new Map<string, { base: string; streamId: string; api: Api }>();

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    const [, base, streamId] = CHAT_ROUTE.exec(path) ?? [];
    if (!base) return wholeReply((reply) => this.readHistory(items(reply).map(fields)));
    if (!streamId) return this.readTurn(fields(parseJson(body)));
    const thread = this.streams.get(streamId) ?? streamId;
    this.runs.set(thread, { base, streamId, api });
    return jsonEvents((event, name) => {
      if (fields(event).final) this.runs.delete(thread);
      readStreamEvent(event, name, this.logs.of(thread));
    });
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const run = this.runs.get(thread);
    if (!run) throw new Error("Sluice knows of no run that it can stop. Use the app's own Stop button.");
    const body = JSON.stringify({ streamId: run.streamId, conversationId: thread });
    const reply = await app.post(`${run.base}/abort`, { 'Content-Type': 'application/json' }, body, run.api);
    if (fields(parseJson(reply)).success === false) throw new Error(NOTHING_RUNNING);
  }

  /** The reply names a stream to join. In earlier versions it is the stream. */
  private readTurn(turn: Fields): Connection | undefined {
    if (typeof turn.text !== 'string' || !string(turn.endpoint)) return undefined;
    let log: ThreadLog | undefined;
    const begin = (thread: string): void => {
      if (log || !thread || thread === 'new') return;
      log = this.logs.of(thread);
      readMessage({ ...turn, isCreatedByUser: true }, log);
      if (thread !== turn.conversationId) log.transcript.start(true);
    };
    begin(string(turn.conversationId));
    const stream = jsonEvents((event, name) => {
      begin(string(fields(fields(event).message).conversationId));
      if (log) readStreamEvent(event, name, log);
    });
    const reply = wholeReply((started) => {
      const { streamId, conversationId: thread } = fields(started);
      begin(string(thread));
      if (log && string(streamId)) this.streams.set(string(streamId), log.transcript.thread);
    });
    let reading: Connection | undefined;
    return {
      received(text) {
        if (!text) return;
        reading ??= text.startsWith('{') ? reply : stream;
        reading.received(text);
      },
      end: () => reading?.end?.(),
    };
  }

  private readHistory(messages: readonly Fields[]): void {
    const thread = string(messages[0]?.conversationId);
    if (!thread || !messages.every((message) => typeof message.isCreatedByUser === 'boolean')) return;
    const log = this.logs.of(thread);
    log.transcript.replay(() => {
      for (const message of messages) readMessage(message, log);
      log.transcript.start(true);
    });
  }
}
