import { type Connection, serverEvents } from '../common/connections';
import { fields, items, parseJson, string } from '../common/json';
import { isQuotation, isUserTurn, type LangChainMessages, userText } from './messages';

/** The runs of one LangGraph thread, as server-sent events. */
export class Runs {
  /** The id of the run that is going on. */
  current?: string;
  /** The events of that run which were read. A stream that is joined again may repeat them. */
  private readonly eventIds = new Set<string>();

  private eventCount = 0;

  constructor(readonly messages: LangChainMessages) {}

  /** Whether data has come, and none of it was a message. */
  get hasOnlyUnknownEvents(): boolean {
    return this.eventCount > 0 && !this.messages.hasReadAny;
  }

  /** `route` is what follows the thread in the path: `runs/stream` starts a run, and `runs/{r}/…` joins one. */
  connect(route: string, body: string | undefined): Connection {
    const { messages, eventIds } = this;
    if (route === 'runs/stream') {
      eventIds.clear();
      const input = items(fields(fields(parseJson(body)).input).messages);
      for (const quotation of input.filter(isQuotation)) messages.read(quotation);
      const turns = input.filter((message) => !isQuotation(message));
      messages.transcript.user(turns.map(userText).join('\n'));
    } else {
      this.started(route.split('/')[1] ?? '');
    }
    return serverEvents(({ event = '', data, id }) => {
      if (id && eventIds.has(id)) return;
      if (id) eventIds.add(id);
      if (event === 'metadata') this.started(string(fields(parseJson(data)).run_id));
      else if (event === 'end') this.ended();
      else if (event !== 'error') {
        this.eventCount++;
        readEvent(event, data, messages);
      }
    });
  }

  private started(run: string): void {
    if (/^[\w-]+$/.test(run)) this.current = run;
  }

  private ended(): void {
    this.messages.partial.finish();
    this.current = undefined;
    this.eventIds.clear();
  }
}

function readEvent(event: string, data: string, messages: LangChainMessages): void {
  // An event of a subgraph is named "messages|node:id".
  const [mode, subgraph] = event.split('|');
  const agent = subgraph ? `${subgraph}/` : '';
  if (mode === 'messages') {
    const message = fields(items(parseJson(data))[0]);
    // The JavaScript server gives a piece the type of a whole message.
    if (Array.isArray(message.tool_call_chunks)) messages.readPiece(message, agent);
    else messages.read(message, agent);
  } else if (mode === 'values') {
    const state = fields(parseJson(data));
    const all = items(state.messages);
    const turn = all.findLastIndex(isUserTurn) + 1;
    if (!subgraph) messages.readSummary(string(state.summary_text));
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
