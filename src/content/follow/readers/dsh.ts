import { DSH_SELECTION_KEY } from '../../../protocol/tapped-routes';
import { contentText, type Fields, fields, items, parseJson, string } from './json';
import type { AppLink, Connection, Emit, StreamReader } from './stream-reader';
import { fileName } from './tool-results';
import { Transcript } from './transcript';

const ROUTE = /^(.*)\/api\/([\w.]+)/;
const MAX_NESTING = 32;

/** DeepSeek Harness. One socket carries every session; a sub-agent's session counts as its parent's thread. */
export class DshReader implements StreamReader {
  private readonly transcripts = new Map<string, Transcript>();
  private readonly parents = new Map<string, string>();
  private readonly running = new Set<string>();
  /** The sequence numbers that were read, by session. History and a reconnect repeat them. */
  private readonly seen = new Map<string, Set<unknown>>();
  private prefix = '';
  private selected?: string;

  constructor(private readonly emit: Emit) {}

  stored(key: string, value: string): void {
    if (key !== DSH_SELECTION_KEY) return;
    const { sessionId, subagentAddress } = fields(parseJson(value));
    this.adopt(fields(subagentAddress).childSessionId, fields(subagentAddress).parentSessionId);
    this.selected = string(sessionId);
    this.show(this.selected);
  }

  connect(_id: number, path: string, body: string | undefined): Connection {
    const [, prefix = '', method = ''] = ROUTE.exec(path) ?? [];
    this.prefix = prefix;
    if (method.startsWith('events.')) {
      return { received: (frame) => this.readFrame(fields(fields(parseJson(frame)).payload)) };
    }
    const request = fields(fields(parseJson(body)).payload);
    this.adopt(request.childSessionId, request.parentSessionId);
    const session = string(request.sessionId) || string(request.childSessionId);
    // History is also fetched for sessions in the background, so it names the shown one only as a last resort.
    if (session && (method.endsWith('.prompt') || !this.selected)) this.show(session);
    return {
      received: (text) => {
        const {
          events,
          hasMore,
          items: sessions,
          entries,
        } = fields(fields(fields(parseJson(text)).result).value);
        for (const each of items(sessions)) this.adoptListed(fields(each));
        for (const each of items(entries)) this.adopt(fields(each).id, request.parentSessionId);
        if (!session) return;
        this.transcriptOf(session).replay(() => {
          for (const entry of items(events)) this.readEvent(session, fields(fields(entry).event));
        }, hasMore === true);
      },
    };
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
    // A sub-agent in the background outlives its parent's turn. One in the foreground refuses, and ends with it.
    const children = [...this.running].filter((id) => id !== thread && this.rootOf(id) === thread);
    await Promise.allSettled(
      children.map((childSessionId) => {
        const parentSessionId = this.parents.get(childSessionId);
        return rpc('subagent.interrupt', { parentSessionId, childSessionId, mode: 'continuable' });
      }),
    );
    await rpc('session.cancel', { sessionId: thread });
  }

  private show(session: string): void {
    this.emit({ type: 'open', thread: session ? this.rootOf(session) : undefined });
  }

  private adopt(child: unknown, parent: unknown): void {
    if (string(child) && string(parent)) this.parents.set(string(child), string(parent));
  }

  /** A fork has a parent too, but is a conversation of its own. */
  private adoptListed({ origin, sessionId, parentSessionId }: Fields): void {
    if (origin === 'subagent') this.adopt(sessionId, parentSessionId);
  }

  private rootOf(session: string): string {
    let root = session;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      const parent = this.parents.get(root);
      if (!parent) break;
      root = parent;
    }
    return root;
  }

  private transcriptOf(session: string): Transcript {
    const thread = this.rootOf(session);
    const transcript = this.transcripts.get(thread) ?? new Transcript(thread, this.emit);
    this.transcripts.set(thread, transcript);
    return transcript;
  }

  private readFrame(payload: Fields): void {
    const session = string(payload.sessionId);
    const event = fields(payload.event);
    this.adoptListed(payload);
    if (!session || !event.type) return;
    if (event.type === 'turn/end') this.running.delete(session);
    else this.running.add(session);
    this.readEvent(session, event);
  }

  private readEvent(session: string, { type, seq, data: value }: Fields): void {
    const transcript = this.transcriptOf(session);
    const data = fields(value);
    const seen = this.seen.get(session) ?? new Set();
    this.seen.set(session, seen);
    if (seq !== undefined && seen.has(seq)) return;
    const callId = (id: unknown): string => `${session}/${string(id)}`;
    let complete = true;
    if (type === 'assistant/chunk') {
      const { text, index } = fields(data.chunk);
      transcript.modelPiece(
        `${session} ${Number(data.turn)} ${Number(data.step)} ${Number(index)}`,
        string(text),
      );
    } else if (type === 'assistant/message') {
      transcript.model(contentText(fields(data.message).content));
    } else if (type === 'user/message') {
      readUserMessage(data, transcript, session !== transcript.thread);
    } else if (type === 'tool/call' || type === 'tool/code-dispatch-start') {
      const args = (typeof data.arguments === 'string' && parseJson(data.arguments)) || data.arguments;
      transcript.call(callId(data.callId ?? data.subCallId), string(data.name), args ?? {});
    } else if (type === 'tool/result' || type === 'tool/code-dispatch') {
      const result = type === 'tool/result' ? fields(items(fields(data.message).content)[0]) : data;
      const { sources } = fields(data.meta);
      complete = transcript.result({
        callId: callId(result.toolCallId ?? result.subCallId),
        // A file is shown with line numbers, which the model would leave out of a quotation.
        text: contentText(result.content).replace(/^\d+: /gm, ''),
        failed: result.isError === true,
        data: sources,
      });
    }
    if (complete) seen.add(seq);
  }
}

/** The harness puts everything that it tells the model into user messages, and says where each came from. */
function readUserMessage({ content, source }: Fields, transcript: Transcript, toSubagent: boolean): void {
  const { kind = 'user', changes, plugin } = fields(source);
  const text = contentText(content);
  if (kind === 'user' && !toSubagent) {
    transcript.user(text);
  } else if (kind === 'agent-instructions') {
    const files = items(changes).map((change) => fileName(string(fields(change).path)));
    transcript.private(text, files.join(', ') || "the workspace's instructions");
  } else if (kind === 'session-reference') {
    transcript.private(text, 'another conversation');
  } else if (!string(plugin).endsWith('system-prompt')) {
    // Summaries, goals and what agents tell each other.
    transcript.model(text);
  }
}
