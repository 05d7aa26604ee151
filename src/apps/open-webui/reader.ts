import { type Connection, wholeReply } from '../common/connections';
import { contentText, type Fields, fields, items, number, parseJson, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import { socketIoEvents } from '../common/socket-io';
import {
  type Api,
  type AppLink,
  NOTHING_RUNNING,
  type ReaderHost,
  type StreamReader,
} from '../common/stream-reader';
import { ThreadLog } from '../common/thread-log';
import { Answer } from './answer';
import { OPEN_WEBUI_TOOLS } from './tools';

interface Run {
  prefix: string;
  api: Api;
  /** Earlier versions stop a run by these, and not by its chat. */
  tasks: string[];
}

/** Open WebUI: a turn is posted, the answer comes over Socket.IO, and a chat is loaded whole. */
export class OpenWebUiReader implements StreamReader {
  private readonly logs = new LazyMap((thread: string) => new ThreadLog(thread, this.host, OPEN_WEBUI_TOOLS));
  /** By thread, then by id. */
  private readonly answers = new LazyMap(
    (thread: string) => new LazyMap((id: string) => new Answer(id, this.logs.of(thread))),
  );
  private readonly runs = new Map<string, Run>();
  /** By the id of its answer, what begins each turn whose new chat the server has yet to name. */
  private readonly unnamed = new Map<string, (thread: string) => void>();

  constructor(private readonly host: ReaderHost) {}

  connect(_id: number, path: string, body: string | undefined, api: Api): Connection | undefined {
    if (path.includes('/socket.io')) {
      return {
        received: socketIoEvents(['events', 'chat-events'], (event) => this.readEvent(fields(event))),
      };
    }
    const [, prefix] = /^([^?]*)\/api\/chat\/completions/.exec(path) ?? [];
    if (prefix === undefined) return wholeReply((reply) => this.readChat(fields(reply)));
    return this.readTurn(fields(parseJson(body)), { prefix, api, tasks: [] });
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const run = this.runs.get(thread);
    if (!run) throw new Error(NOTHING_RUNNING);
    const routes = run.tasks.map((task) => `stop/${encodeURIComponent(task)}`);
    if (routes.length === 0) routes.push(`chat/${encodeURIComponent(thread)}/stop`);
    const replies = await Promise.all(
      routes.map((route) => app.post(`${run.prefix}/api/tasks/${route}`, {}, undefined, run.api)),
    );
    if (replies.every((reply) => fields(parseJson(reply)).status === false)) throw new Error(NOTHING_RUNNING);
  }

  private readTurn(turn: Fields, run: Run): Connection | undefined {
    const answerId = string(turn.id) || string(Object.values(fields(turn.message_ids))[0]);
    if (!string(turn.session_id)) return undefined;
    const message = fields(turn.user_message ?? turn.parent_message ?? items(turn.messages).at(-1));
    const begin = (thread: string): void => {
      if (!thread || !this.unnamed.delete(answerId)) return;
      this.runs.set(thread, run);
      const log = this.logs.of(thread);
      readUserMessage({ files: turn.files, ...message }, log);
      if (!turn.chat_id) log.transcript.start(true);
    };
    this.unnamed.set(answerId, begin);
    begin(string(turn.chat_id));
    return wholeReply((reply) => {
      const { chat_id: thread, task_id: task } = fields(reply);
      if (string(task)) run.tasks.push(string(task));
      begin(string(thread));
    });
  }

  private readEvent({ chat_id: chat, message_id: message, data: event }: Fields): void {
    const [thread, id] = [string(chat), string(message)];
    const { type, data } = fields(event);
    if (!thread || !id || !string(type)) return;
    this.unnamed.get(id)?.(thread);
    if (type === 'chat:active') this.logs.of(thread).transcript.heard();
    this.answers.of(thread).of(id).readEvent(string(type), fields(data));
  }

  private readChat({ id, chat }: Fields): void {
    const thread = string(id);
    const messages = Object.values(fields(fields(fields(chat).history).messages)).map(fields);
    if (!thread || messages.length === 0) return;
    const log = this.logs.of(thread);
    log.transcript.replay(() => {
      // Every branch counts, in the order in which it was written.
      for (const message of messages.sort((a, b) => number(a.timestamp) - number(b.timestamp))) {
        if (message.role === 'user') readUserMessage(message, log);
        else this.answers.of(thread).of(string(message.id)).readStored(message);
      }
      log.transcript.start(true);
    });
  }
}

function readUserMessage({ content, files }: Fields, log: ThreadLog): void {
  log.user(contentText(content));
  for (const { name, file, content: text } of items(files).map(fields)) {
    log.private(string(fields(fields(file).data).content) || string(text), string(name) || 'your attachment');
  }
}
