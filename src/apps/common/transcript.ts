import type { Origin } from '../../engine/conversation/origin';
import { lookUpTool, type ResultKind } from '../../engine/tools/catalogue';
import {
  type ConversationEvent,
  FORMAT,
  modelTextOf,
  START,
} from '../../policy/conversation/conversation-event';
import { Provenance, urlsIn } from '../../policy/conversation/provenance';
import { type PageNames, pageNames } from './page-names';
import type { ReaderHost } from './stream-reader';
import {
  builtInKind,
  type KnownTools,
  maySearchUnseen,
  originOfResult,
  queryIn,
  urlsFound,
} from './tool-results';

/** More than any URL that a model would write in one piece of prose. */
const TAIL_CHARS = 2048;
const MAX_OPEN_VOICES = 64;
/** The status shows only a query's start. Its call has it whole. */
const MAX_QUERY_CHARS = 500;

export interface ToolResult {
  callId: string;
  /** Used when the call was not seen. */
  tool?: string;
  text: string;
  failed?: boolean;
  /** A search's results, where the app has them as data beside the text. */
  data?: unknown;
  /** The app gave only a part of the text. */
  partial?: boolean;
  /** More of a result that was reported before. */
  readBack?: boolean;
}

export interface Call {
  tool: string;
  args: unknown;
}

interface SeenCall extends Call {
  /** The same for calls with the same id, tool and arguments. */
  number: number;
  /** Worked out once, since a large call may have many results. */
  query?: string;
  origin?: string;
}

export interface Replay {
  /** Earlier messages were left out of it. */
  startMissing?: boolean;
  /** It happened before messages that were read already, and after the model wrote this text. */
  backdatedAfter?: string;
}

export interface TranscriptOptions {
  /** Whether the live stream carries the steps of sub-agents. */
  streamsSubagents?: boolean;
  /** By default, those of DeerFlow and DeepSeek Harness. */
  knownTools?: KnownTools;
  /** Whether a tool works only on the app's own data, so that its calls need no watching. */
  staysInApp?(tool: string): boolean;
  /** Whether a known tool hands work to a sub-agent whose steps the page never gets. */
  hidesSearches?(tool: string): boolean;
}

/** Writes one thread's events, with the rules that all apps share about what may source a URL. */
export class Transcript {
  private history = false;
  private startMissing = false;
  private reachesStart?: boolean;
  /** Who wrote each URL first within a backdated replay. */
  private backdated?: Provenance;
  private readonly calls = new Map<string, SeenCall>();
  private readonly numbers = new Map<string, number>();
  private readonly announced = new Set<number>();
  private readonly tails = new Map<string, string>();
  private voice?: string;
  private understood = true;

  constructor(
    readonly thread: string,
    private readonly host: ReaderHost,
    private readonly options: TranscriptOptions = {},
  ) {}

  /** Whether what is being read is history. */
  get replaying(): boolean {
    return this.history;
  }

  /** Whether what was read reaches back to the thread's first message. Undefined until a history says. */
  get startSeen(): boolean | undefined {
    return this.reachesStart;
  }

  /** Marks what `write` emits as history. */
  replay(write: () => void, { startMissing = false, backdatedAfter }: Replay = {}): void {
    this.history = true;
    this.startMissing = startMissing;
    if (backdatedAfter !== undefined) {
      this.backdated = new Provenance();
      this.backdated.addComposed(backdatedAfter);
    }
    try {
      write();
    } finally {
      this.history = this.startMissing = false;
      this.backdated = undefined;
    }
  }

  start(seen: boolean): void {
    if (this.reachesStart || this.reachesStart === seen) return;
    this.reachesStart = seen;
    this.coverage(START, seen);
    // What is missing may have been outside content.
    if (!seen) this.sources([], 'page');
  }

  coverage(part: string, seen: boolean): void {
    this.emit({ type: 'coverage', part, seen });
  }

  /** What was not understood may hold the model's words, so from now on no result can be told from an echo. */
  notUnderstood(): void {
    if (this.understood) this.coverage(FORMAT, false);
    this.understood = false;
  }

  /** The server has taken up a turn, in a way that the reader knows. Its words may be long in coming. */
  heard(): void {
    this.emit({ type: 'followed' });
  }

  sideChatOf(parent: string): void {
    if (parent && parent !== this.thread) this.emit({ type: 'side-chat', parent });
  }

  user(text: string): void {
    // Some models number their calls from one in every turn.
    if (!this.history) this.announced.clear();
    this.emit({ type: 'user', text });
  }

  private(text: string, origin: Origin): void {
    if (text) this.emit({ type: 'private', text, origin });
  }

  /** A whole message, or anything else that the model wrote. */
  model(text: string): void {
    if (!text) return;
    this.voice = undefined;
    this.emit({ type: 'model', text: `\n${text}\n` });
  }

  /**
   * A piece of the message `voice`. Several agents may stream at once, so after an interruption the end of the
   * message is repeated: a URL that was cut in two must still appear whole.
   */
  modelPiece(voice: string, text: string): void {
    if (!text) return;
    const tail = this.tails.get(voice) ?? '';
    const lead = this.voice === voice ? '' : `\n${tail.slice(-TAIL_CHARS)}`;
    if (this.tails.size >= MAX_OPEN_VOICES && !tail) this.tails.clear();
    this.tails.set(voice, (tail.length > 2 * TAIL_CHARS ? tail.slice(-TAIL_CHARS) : tail) + text);
    this.voice = voice;
    this.emit({ type: 'model', text: lead + text });
  }

  /** Streams tell of one call several times, and it is reported once. */
  call(id: string, tool: string, args: unknown): void {
    const key = JSON.stringify([id, tool, args]);
    const number = this.numbers.get(key) ?? this.numbers.size;
    this.numbers.set(key, number);
    this.calls.set(id, { tool, args, number });
    if (this.announced.has(number)) return;
    this.announced.add(number);
    this.voice = undefined;
    if (this.options.staysInApp?.(tool)) this.model(JSON.stringify(args));
    else this.emit({ type: 'tool-call', id, tool, args });
  }

  /** Tells of a call now, though `call` has to wait until it is known who chose its URL. */
  earlyCall(id: string, tool: string, args: unknown): void {
    this.emit({ type: 'early-call', id, tool, args });
  }

  callWithId(id: string): SeenCall | undefined {
    return this.calls.get(id);
  }

  /** Returns false for a result that came before its call, and so is worth reading again. */
  result({ callId, tool: named = '', text, failed, data, partial, readBack }: ToolResult): boolean {
    const call = this.calls.get(callId);
    const tool = call?.tool ?? named;
    const known = this.kindOf(tool, call?.args);
    const kind = known ?? 'private';
    const { knownTools, streamsSubagents = true } = this.options;
    // Without the call's arguments there is no telling a finding from an echo, and an error is all echo.
    const vouches = !!call && !failed && !/^\s*Error\b/.test(text);
    if (this.options.hidesSearches?.(tool)) {
      this.coverage(callId, false);
    } else if (kind === 'model' && lookUpTool(tool).delegates && !readBack) {
      this.coverage(callId, streamsSubagents && !this.history);
    } else if (known ? kind === 'search' && (partial || !call) : knownTools || maySearchUnseen(tool)) {
      this.coverage(callId, false);
    }
    if (!known && vouches) this.unknownTool(callId, tool, data ?? text);
    if (kind === 'model') this.model(text);
    else if (kind === 'private') {
      if (call) call.origin ??= originOfResult(tool, call.args);
      this.private(text, call?.origin ?? originOfResult(tool, undefined));
    } else if (kind !== 'none') {
      if (!vouches) this.sources([], 'page');
      else if (kind === 'search') {
        call.query ??= queryIn(call.args);
        this.searched(data ?? text, call.query);
      } else this.sources(urlsIn(text), 'page', pageNames(call.args, text));
    }
    return call !== undefined;
  }

  /** Undefined for a tool that nobody has declared and the reader does not know. */
  kindOf(tool: string, args?: unknown): ResultKind | undefined {
    const declared = this.host.declared(tool);
    if (declared) return declared === 'fetch' ? 'page' : declared;
    return (this.options.knownTools ?? builtInKind)(tool, args);
  }

  searched(results: unknown, query: string): void {
    const { listed, quoted } = urlsFound(results);
    this.sources(listed, 'search');
    if (quoted.length > 0) this.sources(quoted, 'page');
    const count = new Set(listed.length > 0 ? listed : quoted).size;
    this.emit({ type: 'searched', query: query.slice(0, MAX_QUERY_CHARS), count });
  }

  sources(urls: readonly string[], from: 'search' | 'page', page?: PageNames): void {
    // A page can be made to repeat a URL that the model wrote in the part that is missing.
    const trusted = !this.understood || (this.startMissing && from === 'page') ? [] : [...new Set(urls)];
    const { backdated } = this;
    if (!backdated) {
      this.emit({ type: 'sources', urls: trusted, from, ...(page && { page }) });
      return;
    }
    for (const url of trusted) backdated.addSource(url, from);
    const first = trusted.filter((url) => backdated.sourceOf(url));
    this.emit({ type: 'sources', urls: first, from, backdated: true });
  }

  /** Its URLs go along, for the case that the person declares it. */
  private unknownTool(id: string, tool: string, result: unknown): void {
    const isInOrder = this.understood && !this.backdated && !this.startMissing;
    this.emit({ type: 'unknown-tool', id, tool, ...urlsFound(isInOrder ? result : '') });
  }

  private emit(event: ConversationEvent): void {
    event.thread = this.thread;
    if (this.history) event.history = true;
    this.backdated?.addComposed(modelTextOf(event));
    this.host.emit(event);
  }
}
