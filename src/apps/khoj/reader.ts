import { type Connection, wholeReply } from '../common/connections';
import { type Fields, fields, items, parseJson, string } from '../common/json';
import { LazyMap } from '../common/lazy-map';
import { type AppLink, NOTHING_RUNNING, type ReaderHost, type StreamReader } from '../common/stream-reader';
import { Transcript } from '../common/transcript';
import { KhojResearch, readNotes } from './research';
import { KHOJ_DELIMITER } from './routes';

interface Turn {
  transcript: Transcript;
  research: KhojResearch;
  /** Stops the run, as the page's own button would. */
  interrupt(app: AppLink): Promise<void>;
  running: boolean;
  answering?: boolean;
  hasReferences?: boolean;
  hasText?: boolean;
  hasEvents?: boolean;
}

/** Khoj: its chat socket, or in version 1 a streamed reply, and a conversation's history. */
export class KhojReader implements StreamReader {
  private readonly transcripts = new LazyMap((thread: string) => new Transcript(thread, this.host));
  /** How many saved messages of each thread were last loaded. */
  private readonly loaded = new Map<string, number>();
  private turn?: Turn;

  constructor(private readonly host: ReaderHost) {}

  connect(id: number, path: string, body: string | undefined): Connection {
    const [pathname = '', query] = path.split('?');
    if (pathname.endsWith('/ws')) return this.readSocket(id);
    if (pathname.endsWith('/chat')) return this.readReply(id, body ?? '');
    const parameters = new URLSearchParams(query);
    const limit = Number(parameters.get('n'));
    return wholeReply((reply) => {
      const { chat, conversation_id: given } = fields(fields(reply).response);
      const thread = parameters.get('conversation_id') ?? string(given);
      // A conversation that has not begun has no `chat`, and the reply to a deletion has neither field.
      if (thread && (chat || given)) this.readHistory(thread, items(chat), limit);
    });
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const { turn } = this;
    if (!turn?.running || turn.transcript.thread !== thread) throw new Error(NOTHING_RUNNING);
    await turn.interrupt(app);
  }

  /** The page asks for the last ten messages, and for ten more with them each time the person scrolls up. */
  private readHistory(thread: string, chat: readonly unknown[], limit: number): void {
    const startMissing = limit > 0 && chat.length >= limit;
    const reachesFurther = chat.length > (this.loaded.get(thread) ?? chat.length);
    this.loaded.set(thread, chat.length);
    // A transcript of its own, so that the live one does not take a repeated call for a known one.
    const transcript = new Transcript(thread, this.host);
    transcript.replay(
      () => {
        for (const message of chat) readSaved(fields(message), transcript);
      },
      { startMissing, backdatedAfter: reachesFurther ? '' : undefined },
    );
    transcript.start(!startMissing);
  }

  private readSocket(id: number): Connection {
    let confirm = (): void => undefined;
    const turns = this.readTurns((app) =>
      app.send(id, JSON.stringify({ type: 'interrupt', query: '' }), new Promise((done) => (confirm = done))),
    );
    return {
      ...turns,
      received(text) {
        // Control frames carry no delimiter, and may fall between an event and its own.
        const control = /^\{"(type": ?"interrupt_|error")/.test(text) && parseJson(text);
        if (!control) turns.received(text);
        else if (fields(control).type === 'interrupt_acknowledged') confirm();
      },
    };
  }

  private readReply(id: number, body: string): Connection {
    let confirm = (): void => undefined;
    const turns = this.readTurns((app) => app.abort(id, new Promise((done) => (confirm = done))));
    turns.sent(body);
    return {
      received: turns.received,
      end() {
        turns.end();
        confirm();
      },
    };
  }

  private readTurns(interrupt: Turn['interrupt']): Required<Connection> {
    let buffer = '';
    /** The end of the buffer. Slicing the buffer itself would copy it with every piece. */
    let tail = '';
    let turn: Turn | undefined;
    return {
      sent: (text) => {
        const { q, query, conversation_id: thread, files } = fields(parseJson(text));
        if (string(query)) turn?.transcript.user(string(query));
        if (typeof q !== 'string' || (typeof thread !== 'string' && typeof thread !== 'number')) return;
        const transcript = this.transcripts.of(`${thread}`);
        turn?.research.end();
        const research = new KhojResearch(transcript);
        turn = { transcript, research, interrupt, running: true };
        this.turn = turn;
        transcript.user(q);
        readAttachments(files, transcript);
      },
      received: (text) => {
        const mayEnd = (tail + text).includes(KHOJ_DELIMITER);
        tail = (tail + text).slice(1 - KHOJ_DELIMITER.length);
        buffer += text;
        if (!mayEnd) return;
        const events = buffer.split(KHOJ_DELIMITER);
        buffer = events.pop() ?? '';
        for (const event of events) if (turn && event) readEvent(event, turn);
      },
      end: () => {
        if (!turn) return;
        turn.running = false;
        turn.research.end();
        if (/^[^{]/.test(buffer) && !turn.hasEvents) turn.transcript.notUnderstood();
        turn.transcript.modelPiece('answer', buffer);
      },
    };
  }
}

function readEvent(text: string, turn: Turn): void {
  const { transcript, research } = turn;
  const { type, data } = fields(text.startsWith('{') ? parseJson(text) : undefined);
  turn.hasEvents = true;
  // Answer text travels bare, so a model can write what looks like an event. The server's references come
  // before the answer.
  const forged = turn.hasText || (turn.answering && turn.hasReferences);
  if (type === 'references' && !forged) {
    turn.hasReferences = true;
    research.references(fields(data));
  } else if (type === 'references') {
    readNotes(fields(data), transcript);
    transcript.model(text);
  } else if (type === 'status') {
    research.status(string(data));
  } else if (type === 'metadata') {
    transcript.heard();
  } else if (type === 'thought') {
    research.thought(string(data));
  } else if (type === 'start_llm_response') {
    turn.answering = true;
  } else if (type === 'end_response') {
    turn.running = false;
    research.end();
  } else if (type === 'message' || !type) {
    research.end();
    turn.hasText = true;
    transcript.modelPiece('answer', (type ? string(data) : '') || text);
  } else if (type === 'generated_assets') {
    transcript.model(string(fields(data).mermaidjsDiagram));
  }
}

function readAttachments(files: unknown, transcript: Transcript): void {
  for (const { name, content } of items(files).map(fields)) {
    transcript.private(string(content), string(name) || 'your attachment');
  }
}

/** Replays a saved message in the order in which its parts happened. */
function readSaved(message: Fields, transcript: Transcript): void {
  if (message.by === 'you') {
    transcript.user(string(message.message));
    readAttachments(message.queryFiles, transcript);
    return;
  }
  const research = new KhojResearch(transcript);
  for (const step of items(message.trainOfThought)) {
    const { type, data } = fields(step);
    if (type === 'thought') research.thought(string(data));
    else research.status(string(step) || string(data));
  }
  research.references({ ...message, inferredQueries: fields(message.intent)['inferred-queries'] });
  transcript.model(string(message.message));
}
