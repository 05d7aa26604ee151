import { argumentsOf, contentText, type Fields, fields, items, number, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import type { ReaderHost } from '../common/stream-reader';
import { fileName } from '../common/tool-results';
import { Transcript } from '../common/transcript';

const MAX_NESTING = 32;
const CALL = /^tool\/(call|(code|ptc)-dispatch-start)$/;
const RESULT = /^tool\/(result|(code|ptc)-dispatch)$/;

/** The event logs of DeepSeek Harness, in any version. A sub-agent's session counts as its parent's thread. */
export class DshSessions {
  /** Whether the page gets the events of every session, and not only of those that it shows. */
  streamsAll = true;
  private readonly transcripts = new LazyMap(
    (thread: string) => new Transcript(thread, this.host, { streamsSubagents: this.streamsAll }),
  );
  private readonly parents = new Map<string, string>();
  private readonly running = new Set<string>();
  /** The sequence numbers that were read, by session. History and a reconnect repeat them. */
  private readonly seen = new LazyMap<string, Set<unknown>>(() => new Set());

  constructor(private readonly host: ReaderHost) {}

  adopt(child: unknown, parent: unknown): void {
    if (string(child) && string(parent)) this.parents.set(string(child), string(parent));
  }

  /** Takes an entry of the list of sessions. A fork has a parent too, but is a conversation of its own. */
  listed({ origin, sessionId, parentSessionId, running }: Fields): void {
    if (origin === 'subagent') this.adopt(sessionId, parentSessionId);
    if (running === true) this.setRunning(string(sessionId), true);
  }

  setRunning(session: string, running: boolean): void {
    if (running) this.running.add(session);
    else this.running.delete(session);
  }

  runningBelow(thread: string): { parentSessionId?: string; childSessionId: string }[] {
    return [...this.running]
      .filter((id) => id !== thread && this.rootOf(id) === thread)
      .map((id) => ({ parentSessionId: this.parents.get(id), childSessionId: id }));
  }

  rootOf(session: string): string {
    let root = session;
    for (let depth = 0; depth < MAX_NESTING; depth++) {
      const parent = this.parents.get(root);
      if (!parent) break;
      root = parent;
    }
    return root;
  }

  live(session: string, event: Fields): void {
    if (!session || !event.type) return;
    this.setRunning(session, event.type !== 'turn/end');
    if (event.seq === 0 && !this.parents.has(session)) this.transcriptOf(session).start(true);
    this.readEvent(session, event);
  }

  /** `attempt` tells one reply of the model from another. */
  chunk(session: string, attempt: string, { text, index }: Fields): void {
    this.transcriptOf(session).modelPiece(`${session} ${attempt} ${number(index)}`, string(text));
  }

  /** Reads a page of a session's log. `older` says that it precedes what was read before. */
  history(session: string, records: readonly unknown[], hasMore: boolean, older: boolean): void {
    const transcript = this.transcriptOf(session);
    const events = records.map((record) => fields(fields(record).event));
    const isSubagent = session !== transcript.thread;
    const seen = this.seen.get(session);
    const first = number(events[0]?.seq);
    // A session may have run on for more than a page while it was not shown.
    if (hasMore && !older && seen && !seen.has(first) && !seen.has(first - 1)) {
      transcript.coverage(`${session} before ${first}`, false);
    }
    // A sub-agent is opened after its parent's answer has cited what it found.
    const backdated = older || (isSubagent && !seen);
    transcript.replay(
      () => {
        for (const event of events) this.readEvent(session, event);
      },
      { startMissing: hasMore || (isSubagent && backdated), backdatedAfter: backdated ? '' : undefined },
    );
    if (!isSubagent) transcript.start(!hasMore);
  }

  private transcriptOf(session: string): Transcript {
    return this.transcripts.of(this.rootOf(session));
  }

  private readEvent(session: string, { type, seq, data: value }: Fields): void {
    const transcript = this.transcriptOf(session);
    const data = fields(value);
    const seen = this.seen.of(session);
    if (seq !== undefined && seen.has(seq)) return;
    const callId = (id: unknown): string => `${session}/${string(id)}`;
    let complete = true;
    if (type === 'assistant/chunk') {
      this.chunk(session, `${number(data.turn)} ${number(data.step)}`, fields(data.chunk));
    } else if (type === 'assistant/message') {
      transcript.model(contentText(fields(data.message).content));
    } else if (type === 'user/message') {
      readUserMessage(data, transcript, session !== transcript.thread);
    } else if (CALL.test(string(type))) {
      transcript.call(callId(data.callId ?? data.subCallId), string(data.name), argumentsOf(data.arguments));
    } else if (RESULT.test(string(type))) {
      const result = type === 'tool/result' ? resultIn(fields(data.message)) : data;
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

/** A result is a message's only block or, in later formats of the log, the message itself. */
function resultIn(message: Fields): Fields {
  return message.toolCallId ? message : fields(items(message.content)[0]);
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
