import { createParser } from 'eventsource-parser';
import { type Fields, fields, items, parseJson, string } from './json';
import { isQuotation, isUserTurn, LangChainMessages, userText } from './langchain-messages';
import { StoredSteps } from './stored-steps';
import {
  type AppLink,
  type Connection,
  type Emit,
  NOTHING_RUNNING,
  type StreamReader,
} from './stream-reader';
import { Transcript } from './transcript';

const ROUTE = /^(.*)\/api\/(?:langgraph\/)?threads\/([^/]+)\/([^?]+)/;

/** DeerFlow: LangGraph's server-sent events, and the thread's history and state. */
export class DeerFlowReader implements StreamReader {
  private readonly threads = new Map<string, LangChainMessages>();
  /** The cancel route of each thread's latest run. */
  private readonly runs = new Map<string, string>();
  /** The events of each thread's current run that were read. A stream that is joined again may repeat them. */
  private readonly eventIds = new Map<string, Set<string>>();
  private readonly steps = new StoredSteps();

  constructor(private readonly emit: Emit) {}

  connect(_id: number, path: string, body: string | undefined): Connection | undefined {
    const [, prefix = '', thread, rest = ''] = ROUTE.exec(path) ?? [];
    if (!thread) return this.readSearch(fields(fields(parseJson(body)).metadata));
    const messages = this.messagesOf(thread);
    if (rest.endsWith('/events')) return wholeReply((reply) => this.steps.read(items(reply), messages));
    if (!rest.startsWith('runs/')) {
      return wholeReply((reply) => readHistory(reply, messages, /[?&]before_seq=/.test(path)));
    }
    const started = (run: string): void => {
      if (/^[\w-]+$/.test(run)) this.runs.set(thread, `${prefix}/api/threads/${thread}/runs/${run}/cancel`);
    };
    if (rest === 'runs/stream') {
      this.eventIds.delete(thread);
      const input = items(fields(fields(parseJson(body)).input).messages);
      for (const quotation of input.filter(isQuotation)) messages.read(quotation);
      const turns = input.filter((message) => !isQuotation(message));
      messages.transcript.user(turns.map(userText).join('\n'));
    } else {
      started(rest.split('/')[1] ?? '');
    }
    const seen = this.eventIds.get(thread) ?? new Set();
    this.eventIds.set(thread, seen);
    const parser = createParser({
      onEvent: ({ event = '', data, id }) => {
        if (id && seen.has(id)) return;
        if (id) seen.add(id);
        if (event === 'metadata') started(string(fields(parseJson(data)).run_id));
        else if (event === 'end') this.ended(messages);
        else readEvent(event, data, messages);
      },
    });
    return { received: (text) => parser.feed(text) };
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const route = this.runs.get(thread);
    if (!route) throw new Error(NOTHING_RUNNING);
    const token = app.cookie('csrf_token');
    await app.post(`${route}?action=interrupt`, token ? { 'X-CSRF-Token': token } : {});
  }

  private messagesOf(thread: string): LangChainMessages {
    const messages = this.threads.get(thread) ?? new LangChainMessages(new Transcript(thread, this.emit));
    this.threads.set(thread, messages);
    return messages;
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
          this.messagesOf(string(thread)).transcript.sideChatOf(string(parent));
        }
      }
    });
  }

  private ended(messages: LangChainMessages): void {
    messages.finishCalls();
    this.runs.delete(messages.transcript.thread);
    this.eventIds.delete(messages.transcript.thread);
  }
}

function wholeReply(read: (reply: unknown) => void): Connection {
  let text = '';
  return {
    received: (piece) => {
      text += piece;
    },
    end: () => read(parseJson(text)),
  };
}

function readEvent(event: string, data: string, messages: LangChainMessages): void {
  // An event of a subgraph is named "messages|node:id".
  const [mode, subgraph] = event.split('|');
  const agent = subgraph ? `${subgraph}/` : '';
  if (mode === 'messages') {
    messages.read(items(parseJson(data))[0], agent);
  } else if (mode === 'values') {
    const state = fields(parseJson(data));
    const all = items(state.messages);
    const turn = all.findLastIndex(isUserTurn) + 1;
    if (subgraph) {
      messages.transcript.replay(() => {
        for (const message of all.slice(0, turn)) messages.read(message, agent);
      });
    } else if (turn > 0) {
      messages.readHistory(all.slice(0, turn), !!state.summary_text);
    }
    for (const message of all.slice(turn)) messages.read(message, agent);
  } else if (mode === 'updates') {
    for (const update of Object.values(fields(parseJson(data))).flat()) {
      for (const message of [fields(update).messages].flat()) messages.read(message, agent);
    }
  } else if (mode === 'custom') {
    const { type, task_id: task, message, result } = fields(parseJson(data));
    if (type === 'task_running') messages.read(message, `${string(task)}/`);
    if (type === 'task_completed') messages.transcript.model(string(result));
  }
}

/** A page of messages, the thread's state, or a list of its states with the newest first. */
function readHistory(reply: unknown, messages: LangChainMessages, older: boolean): void {
  const { data, has_more: hasMore, values } = fields(Array.isArray(reply) ? reply[0] : reply);
  const state = fields(values);
  const all = Array.isArray(data) ? data.map((row) => fields(row).content) : state.messages;
  if (Array.isArray(all)) messages.readHistory(all, hasMore === true || !!state.summary_text, older);
}
