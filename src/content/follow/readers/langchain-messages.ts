import { contentText, type Fields, fields, items, parseJson, string } from './json';
import type { Transcript } from './transcript';

interface PartialCall {
  id: string;
  tool: string;
  args: string;
}

export function isUserTurn(message: unknown): boolean {
  const { type, role, name, additional_kwargs: extra } = fields(message);
  const { hide_from_ui: hidden, human_input_response: answersQuestion } = fields(extra);
  return (type === 'human' || role === 'user') && name !== 'summary' && (!hidden || !!answersQuestion);
}

/** Reads one thread's LangChain messages, which arrive in pieces, then whole, then again with every state. */
export class LangChainMessages {
  private readonly seen = new Set<string>();
  private readonly partial = new Map<string, PartialCall>();

  constructor(readonly transcript: Transcript) {}

  /** `agent` keeps the calls of a sub-agent apart from those of the others. */
  read(value: unknown, agent = ''): void {
    const message = fields(value);
    if (message.type === 'AIMessageChunk') {
      this.readPiece(message, agent);
      return;
    }
    const text = contentText(message.content);
    // Middleware may rewrite a message under the same id.
    const identity = [agent, message.id ?? text, message.tool_call_id, text.length, message.tool_calls];
    const key = JSON.stringify(identity);
    if (this.seen.has(key)) return;
    if (this.readWhole(message, text, agent)) this.seen.add(key);
  }

  /** Reports the call with this id, or every call, even if its arguments never became valid JSON. */
  finishCalls(id?: string): void {
    for (const { id: callId, tool, args } of this.takePartial(id)) {
      if (tool) this.transcript.call(callId, tool, args ? (parseJson(args) ?? args) : {});
      else this.transcript.model(args);
    }
  }

  private takePartial(id: string | undefined): PartialCall[] {
    const taken = [...this.partial].filter(([, call]) => id === undefined || call.id === id);
    for (const [key] of taken) this.partial.delete(key);
    return taken.map(([, call]) => call);
  }

  private readWhole(message: Fields, text: string, agent: string): boolean {
    const { transcript } = this;
    if (message.type === 'tool') {
      const callId = agent + string(message.tool_call_id);
      this.finishCalls(callId);
      return transcript.result({
        callId,
        tool: string(message.name),
        text,
        failed: message.status === 'error',
      });
    }
    if (message.type === 'ai') {
      transcript.model(string(fields(message.additional_kwargs).reasoning_content));
      transcript.model(text);
      for (const call of [...items(message.tool_calls), ...items(message.invalid_tool_calls)].map(fields)) {
        this.takePartial(agent + string(call.id));
        transcript.call(agent + string(call.id), string(call.name), call.args ?? {});
      }
    } else if (message.type === 'human' && string(message.id).endsWith('__memory')) {
      transcript.private(text, 'your memory');
    } else if (isUserTurn(message) && !agent) {
      // The turn itself was reported when the page sent it.
      transcript.private(text, 'your message');
    } else if (isUserTurn(message) || message.name === 'summary') {
      transcript.model(text);
    }
    return true;
  }

  private readPiece(message: Fields, agent: string): void {
    const voice = agent + string(message.id);
    this.transcript.modelPiece(
      `${voice} thinks`,
      string(fields(message.additional_kwargs).reasoning_content),
    );
    this.transcript.modelPiece(voice, contentText(message.content, ''));
    const pieces = items(message.tool_call_chunks).map(fields);
    for (const piece of pieces) {
      const key = `${voice} ${Number(piece.index ?? Number.NaN)}`;
      const id = string(piece.id) && agent + string(piece.id);
      let call = this.partial.get(key);
      if (call && id && call.id !== id) this.finishCalls(call.id);
      call = this.partial.get(key) ?? { id, tool: '', args: '' };
      call.tool ||= string(piece.name);
      call.args += string(piece.args);
      this.partial.set(key, call);
      const args = call.tool && /\}\s*$/.test(string(piece.args)) ? parseJson(call.args) : undefined;
      if (args === undefined) continue;
      this.partial.delete(key);
      this.transcript.call(call.id, call.tool, args);
    }
    // Beside pieces, `tool_calls` is only a guess at the unfinished arguments.
    if (pieces.length > 0) return;
    for (const call of items(message.tool_calls).map(fields)) {
      if (call.name) this.transcript.call(agent + string(call.id), string(call.name), call.args ?? {});
    }
  }
}
