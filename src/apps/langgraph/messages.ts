import { USER_ORIGIN } from '../../engine/conversation/origin';
import { argumentsOf, contentText, type Fields, fields, items, number, string } from '../common/json';
import { PartialCalls } from '../common/partial-calls';
import type { SavedResults } from '../common/saved-results';
import { jsonLines, openResult } from '../common/tool-results';
import type { Transcript } from '../common/transcript';

/** The server puts the start of each uploaded file before the person's words. */
const UPLOADS = /^\s*<(current_uploads|uploaded_files)>.*<\/\1>\s*/s;

export function isUserTurn(message: unknown): boolean {
  const { type, role, name, additional_kwargs: extra } = fields(message);
  const { hide_from_ui: hidden, human_input_response: answersQuestion } = fields(extra);
  return (type === 'human' || role === 'user') && name !== 'summary' && (!hidden || !!answersQuestion);
}

/** The person's words in a user turn. The answer to a question comes wrapped in the model's question. */
export function userText(message: unknown): string {
  const { content, additional_kwargs: extra } = fields(message);
  return (
    string(fields(fields(extra).human_input_response).value) || contentText(content).replace(UPLOADS, '')
  );
}

/** A hidden message in which the page shows the model earlier answers, of this thread or of its parent. */
export function isQuotation(message: unknown): boolean {
  const extra = fields(fields(message).additional_kwargs);
  return extra.sidecar_context === true || extra.conversation_quote_context === true;
}

function keyOf(message: Fields, agent: string): string {
  const text = contentText(message.content);
  // Middleware may rewrite a message under the same id.
  return JSON.stringify([agent, message.id ?? text, message.tool_call_id, text.length, message.tool_calls]);
}

/** Reads one thread's LangChain messages, which arrive in pieces, then whole, then again with every state. */
export class LangChainMessages {
  private readonly seen = new Set<string>();
  readonly partial = new PartialCalls(({ id, tool, args }) =>
    tool ? this.call(id, tool, argumentsOf(args)) : this.transcript.model(args),
  );
  /** The lead agent's whole messages, oldest first. */
  private answers: Fields[] = [];
  private summary = '';
  hasReadAny = false;

  constructor(
    readonly transcript: Transcript,
    /** Only DeerFlow has them. */
    private readonly saved?: SavedResults,
  ) {}

  /** Reads stored messages. `older` says that they all precede those that were read before. */
  readHistory(all: readonly unknown[], startMissing: boolean, older = false): void {
    const firstKnown = all.findIndex((message) => this.seen.has(keyOf(fields(message), '')));
    const split = this.transcript.startSeen ? 0 : older ? all.length : Math.max(firstKnown, 0);
    const readAll = (messages: readonly unknown[]) => (): void => {
      for (const message of messages) this.read(message);
    };
    // First, as a saved result that is read back is trusted only in a whole thread.
    this.transcript.start(!startMissing);
    if (split > 0) {
      const later = this.answers.splice(0);
      this.transcript.replay(readAll(all.slice(0, split)), { startMissing, backdatedAfter: '' });
      this.answers = [...this.answers, ...later];
    }
    this.transcript.replay(readAll(all.slice(split)), { startMissing });
  }

  /** What a model made of the first messages. Where those were not read, it is all that tells of their secrets. */
  readSummary(text: string): void {
    if (!text || text === this.summary) return;
    this.summary = text;
    this.transcript.model(text);
    if (!this.transcript.startSeen) this.transcript.private(text, 'the summary of this conversation');
  }

  /** What the lead agent wrote up to and with this call, if the call is known. */
  textUpTo(callId: string): string | undefined {
    const at = this.answers.findIndex(({ tool_calls: calls }) =>
      items(calls).some((call) => fields(call).id === callId),
    );
    return at < 0 ? undefined : JSON.stringify(this.answers.slice(0, at + 1));
  }

  /** `agent` keeps the calls of a sub-agent apart from those of the others. */
  read(value: unknown, agent = ''): void {
    const message = fields(value);
    if (message.type === 'AIMessageChunk') {
      this.readPiece(message, agent);
      return;
    }
    this.hasReadAny ||= typeof message.type === 'string';
    const key = keyOf(message, agent);
    if (!this.seen.has(key) && this.readWhole(message, agent)) this.seen.add(key);
  }

  private call(id: string, tool: string, args: unknown): void {
    this.saved?.noteCall(tool, args);
    this.transcript.call(id, tool, args);
  }

  private readWhole(message: Fields, agent: string): boolean {
    const { transcript } = this;
    const text = contentText(message.content);
    if (message.type === 'tool') {
      const callId = agent + string(message.tool_call_id);
      this.partial.finish(callId);
      const failed = message.status === 'error';
      const tool = string(message.name);
      if (!this.saved) {
        const result = openResult(message.content);
        return transcript.result({ ...result, callId, tool, failed: failed || result.failed });
      }
      const partial = message.truncated === true;
      const data = partial && /^\s*[[{]/.test(text) ? jsonLines(text) : undefined;
      return this.saved.read({ callId, tool, text, failed, partial, data });
    }
    if (message.type === 'ai') {
      if (!agent) this.answers.push(message);
      transcript.model(string(fields(message.additional_kwargs).reasoning_content));
      transcript.model(text);
      for (const call of [...items(message.tool_calls), ...items(message.invalid_tool_calls)].map(fields)) {
        this.partial.drop(agent + string(call.id));
        if (call.name || call.args) this.call(agent + string(call.id), string(call.name), call.args ?? {});
      }
    } else if (isQuotation(message)) {
      transcript.sideChatOf(string(fields(message.additional_kwargs).parent_thread_id));
      transcript.model(text);
    } else if (message.type === 'human' && string(message.id).endsWith('__memory')) {
      transcript.private(text, 'your memory');
    } else if (isUserTurn(message) && !agent) {
      const [uploads = ''] = UPLOADS.exec(text) ?? [];
      transcript.private(uploads, 'your attachment');
      // The turn itself was reported when the page sent it.
      transcript.private(userText(message), USER_ORIGIN);
    } else if (isUserTurn(message) || message.name === 'summary') {
      transcript.model(text);
    }
    return true;
  }

  readPiece(message: Fields, agent: string): void {
    const voice = agent + string(message.id);
    this.hasReadAny = true;
    this.transcript.modelPiece(
      `${voice} thinks`,
      string(fields(message.additional_kwargs).reasoning_content),
    );
    this.transcript.modelPiece(voice, contentText(message.content, ''));
    const pieces = items(message.tool_call_chunks).map(fields);
    for (const piece of pieces) {
      const key = `${voice} ${number(piece.index ?? Number.NaN)}`;
      const id = string(piece.id) && agent + string(piece.id);
      this.partial.add(key, { id, tool: string(piece.name), args: string(piece.args) });
    }
    // Beside pieces, `tool_calls` is only a guess at the unfinished arguments.
    if (pieces.length > 0) return;
    for (const call of items(message.tool_calls).map(fields)) {
      if (call.name) this.call(agent + string(call.id), string(call.name), call.args ?? {});
    }
  }
}
