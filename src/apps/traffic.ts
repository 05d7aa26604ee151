import { type ConversationEvent, FORMAT } from '../policy/conversation/conversation-event';
import { FORMAT_READERS, type ReaderName } from '../policy/settings/profile';
import type { TapPart, TappedRequest } from '../protocol/tap-message';
import { agUi } from './ag-ui/format';
import { aiSdk } from './ai-sdk/format';
import { ChainlitReader } from './chainlit/reader';
import { type Connection, jsonEvents } from './common/connections';
import { fields, parseJson } from './common/json';
import { LazyMap } from './common/lazy-map';
import { type Reply, type ReplyFormat, ReplyReader } from './common/reply-reader';
import type { AppLink, ReaderHost, StreamReader } from './common/stream-reader';
import { DeerFlowReader } from './deerflow/reader';
import { DshReader } from './dsh/reader';
import { KhojReader } from './khoj/reader';
import { LangGraphReader } from './langgraph/reader';
import { LibreChatReader } from './librechat/reader';
import { OpenWebUiReader } from './open-webui/reader';
import { openAi } from './openai/format';
import { OpenCodeReader } from './opencode/reader';
import { tappedRoutes } from './tapped-routes';

/** The formats that are found by their streams, on any route. */
const REPLY_FORMATS = { 'ai-sdk': aiSdk, 'ag-ui': agUi, openai: openAi } satisfies Record<
  string,
  ReplyFormat
>;
type ReplyFormatName = keyof typeof REPLY_FORMATS;

/** The formats that have routes of their own. */
const ROUTE_READERS: Record<Exclude<ReaderName, ReplyFormatName>, new (host: ReaderHost) => StreamReader> = {
  deerflow: DeerFlowReader,
  khoj: KhojReader,
  dsh: DshReader,
  langgraph: LangGraphReader,
  'open-webui': OpenWebUiReader,
  librechat: LibreChatReader,
  chainlit: ChainlitReader,
  opencode: OpenCodeReader,
};

export function isReplyFormat(name: ReaderName | undefined): name is ReplyFormatName {
  return name !== undefined && name in REPLY_FORMATS;
}

export interface TrafficHost extends Omit<ReaderHost, 'emit'> {
  emit(event: ConversationEvent, format: ReaderName): void;
  /** No reader wants this stream. `mayBeChat` says that it answered a POST. */
  unknownStream(id: number, mayBeChat: boolean): void;
}

/** Sorts the page's copied traffic into the connections of one reader, or of whichever common format it has. */
export class Traffic {
  private readonly names: readonly ReaderName[];
  private readonly readers = new LazyMap((name: ReaderName) =>
    isReplyFormat(name) ? undefined : new ROUTE_READERS[name](this.hostFor(name)),
  );
  private readonly replyReaders = new LazyMap((name: ReaderName) => new ReplyReader(this.hostFor(name)));
  private readonly connections = new Map<number, Connection>();
  /** Requests that no route's reader took, and whose reply may yet be a stream. */
  private readonly requests = new Map<number, TappedRequest>();
  private readonly threads = new Set<string | undefined>();
  private hasFailed = false;

  constructor(
    readonly name: ReaderName | undefined,
    private readonly host: TrafficHost,
  ) {
    this.names = name ? [name] : FORMAT_READERS;
  }

  /** If a reader throws, so does this, after it has reported the page's threads as not understood. */
  read(part: TapPart): void {
    try {
      this.sort(part);
    } catch (error) {
      this.fail();
      throw error;
    }
  }

  private sort(part: TapPart): void {
    if (part.type === 'stored') {
      if (this.name) this.readers.of(this.name)?.stored?.(part.key, part.value);
    } else if (part.type === 'open') {
      const { origin, auth } = part;
      // Open WebUI and Chainlit have one path for their sockets, and each reads only its own events.
      const found = tappedRoutes(part.path, this.names).flatMap(
        ({ reader }) =>
          this.readers.of(reader)?.connect(part.id, part.path, part.body, { origin, auth }) ?? [],
      );
      if (found.length > 0) this.connections.set(part.id, joined(found));
      else this.requests.set(part.id, part);
    } else if (part.type === 'stream') {
      const request = this.requests.get(part.id);
      if (request) this.connections.set(part.id, this.recognise(request, part.version));
    } else if (part.type === 'end') {
      const connection = this.connections.get(part.id);
      this.connections.delete(part.id);
      this.requests.delete(part.id);
      connection?.end?.();
    } else {
      this.connections.get(part.id)?.[part.type]?.(part.text);
    }
  }

  /** `earlierIds` are those that the thread had as a draft. */
  async stop(
    format: ReaderName,
    thread: string,
    app: AppLink,
    earlierIds: readonly string[] = [],
  ): Promise<void> {
    if (isReplyFormat(format)) await this.replyReaders.of(format).stop([thread, ...earlierIds], app);
    else await this.readers.of(format)?.stop(thread, app);
  }

  /** Returns whether the app's reader can do that. */
  async readThread(thread: string, app: AppLink): Promise<boolean> {
    const reader = this.name && this.readers.of(this.name);
    await reader?.readThread?.(thread, app);
    return reader?.readThread !== undefined;
  }

  /** Decides at a stream's first event which format it has. */
  private recognise(
    { id, method, path, body: text }: TappedRequest,
    version: string | undefined,
  ): Connection {
    let reply: Reply | null | undefined;
    const start = (first: unknown): Reply | null => {
      const opening = { method, path, version, body: fields(parseJson(text)), first: fields(first) };
      const name = this.names.filter(isReplyFormat).find((each) => REPLY_FORMATS[each].matches(opening));
      if (name) return this.replyReaders.of(name).read(id, REPLY_FORMATS[name], opening.body);
      this.connections.delete(id);
      this.host.unknownStream(id, method === 'POST');
      return null;
    };
    const { received } = jsonEvents((event, name) => {
      // Servers keep a connection alive with events of their own.
      if (name === 'ping') return;
      if (reply === undefined) reply = start(event);
      reply?.event(event);
    });
    return { received, end: () => reply?.end() };
  }

  private hostFor(name: ReaderName): ReaderHost {
    return { ...this.host, emit: (event) => this.emit(event, name) };
  }

  private emit(event: ConversationEvent, format: ReaderName): void {
    const { thread } = event;
    if (this.hasFailed && !this.threads.has(thread)) this.reportFailure(thread, format);
    this.threads.add(thread);
    this.host.emit(this.hasFailed ? withoutUrls(event) : event, format);
  }

  /** A socket carries several threads, so the model's words may have been lost in any of them. */
  private fail(): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    const [format = this.names[0]] = [...this.readers.keys(), ...this.replyReaders.keys()];
    for (const thread of this.threads.add(this.host.shownThread()))
      if (format) this.reportFailure(thread, format);
  }

  private reportFailure(thread: string | undefined, format: ReaderName): void {
    this.host.emit({ type: 'coverage', thread, part: FORMAT, seen: false }, format);
  }
}

/** For traffic that cannot be believed. An unknown tool's URLs become sources once the person declares it. */
export function withoutUrls(event: ConversationEvent): ConversationEvent {
  if (event.type === 'unknown-tool') return { ...event, listed: [], quoted: [] };
  return event.type === 'sources' ? { ...event, urls: [] } : event;
}

function joined(all: readonly Connection[]): Connection {
  const toEach =
    (method: keyof Connection) =>
    (text = ''): void => {
      for (const connection of all) connection[method]?.(text);
    };
  return { received: toEach('received'), sent: toEach('sent'), end: toEach('end') };
}
