import { KHOJ_DELIMITER } from '../../../protocol/tapped-routes';
import { type Fields, fields, items, parseJson, string } from './json';
import {
  type AppLink,
  type Connection,
  type Emit,
  NOTHING_RUNNING,
  type StreamReader,
} from './stream-reader';
import { fileName } from './tool-results';
import { Transcript } from './transcript';

/** Khoj shows its tool calls only as status lines: a heading, then one "- item" a line. */
const CALLS: readonly { heading: RegExp; tool: string; field: string }[] = [
  { heading: /^\W*Browsing\b/, tool: 'read_webpage', field: 'url' },
  { heading: /^\W*Searching the web\b/, tool: 'web_search', field: 'query' },
];

interface Turn {
  transcript: Transcript;
  socket: number;
  running: boolean;
  answering: boolean;
  hasReferences: boolean;
  hasText: boolean;
}

/** Khoj: its chat socket, and a conversation's history. */
export class KhojReader implements StreamReader {
  private readonly transcripts = new Map<string, Transcript>();
  private turn?: Turn;
  private onAcknowledged?: () => void;

  constructor(private readonly emit: Emit) {}

  connect(id: number, path: string): Connection {
    const [pathname = '', query] = path.split('?');
    if (pathname.endsWith('/ws')) return this.readSocket(id);
    const asked = new URLSearchParams(query).get('conversation_id');
    return {
      received: (text) => {
        const { chat, conversation_id: given } = fields(fields(parseJson(text)).response);
        const thread = asked ?? string(given);
        if (!thread) return;
        // A transcript of its own, so that the live one does not take a repeated call for a known one.
        const transcript = new Transcript(thread, this.emit);
        transcript.replay(() => {
          for (const message of items(chat)) readSaved(fields(message), transcript);
        });
      },
    };
  }

  async stop(thread: string, app: AppLink): Promise<void> {
    const { turn } = this;
    if (!turn?.running || turn.transcript.thread !== thread) throw new Error(NOTHING_RUNNING);
    const confirmed = new Promise<void>((resolve) => {
      this.onAcknowledged = resolve;
    });
    await app.send(turn.socket, JSON.stringify({ type: 'interrupt', query: '' }), confirmed);
  }

  private readSocket(socket: number): Connection {
    let buffer = '';
    let turn: Turn | undefined;
    return {
      sent: (text) => {
        const { q, query, conversation_id: thread, files } = fields(parseJson(text));
        if (string(query)) turn?.transcript.user(string(query));
        if (typeof q !== 'string' || (typeof thread !== 'string' && typeof thread !== 'number')) return;
        const transcript = this.transcripts.get(`${thread}`) ?? new Transcript(`${thread}`, this.emit);
        this.transcripts.set(transcript.thread, transcript);
        turn = { transcript, socket, running: true, answering: false, hasReferences: false, hasText: false };
        this.turn = turn;
        transcript.user(q);
        readAttachments(files, transcript);
      },
      received: (text) => {
        // Control frames carry no delimiter, and may fall between an event and its own.
        const control = /^\{"(type": ?"interrupt_|error")/.test(text) && parseJson(text);
        if (control) {
          if (fields(control).type === 'interrupt_acknowledged') this.onAcknowledged?.();
          return;
        }
        const mayEnd = (buffer.slice(-KHOJ_DELIMITER.length) + text).includes(KHOJ_DELIMITER);
        buffer += text;
        if (!mayEnd) return;
        const events = buffer.split(KHOJ_DELIMITER);
        buffer = events.pop() ?? '';
        for (const event of events) if (turn && event) readEvent(event, turn);
      },
      end: () => {
        if (!turn) return;
        turn.running = false;
        turn.transcript.modelPiece('answer', buffer);
      },
    };
  }
}

function readEvent(text: string, turn: Turn): void {
  const { transcript } = turn;
  const { type, data } = fields(text.startsWith('{') ? parseJson(text) : undefined);
  // Answer text travels bare, so a model can write what looks like an event. The server's references come
  // before the answer.
  const forged = turn.hasText || (turn.answering && turn.hasReferences);
  if (type === 'references' && !forged) {
    turn.hasReferences = true;
    readReferences(fields(data), transcript);
  } else if (type === 'references') {
    readNotes(fields(data), transcript);
    transcript.model(text);
  } else if (type === 'status') {
    readStatus(string(data), transcript);
  } else if (type === 'thought') {
    transcript.modelPiece('thought', string(data));
  } else if (type === 'start_llm_response') {
    turn.answering = true;
  } else if (type === 'end_response') {
    turn.running = false;
  } else if (type === 'message' || !type) {
    turn.hasText = true;
    transcript.modelPiece('answer', (type ? string(data) : '') || text);
  } else if (type === 'generated_assets') {
    transcript.model(string(fields(data).mermaidjsDiagram));
  }
}

function readStatus(status: string, transcript: Transcript): void {
  transcript.model(status);
  const call = CALLS.find(({ heading }) => heading.test(status));
  if (!call) return;
  for (const [, item = ''] of status.matchAll(/^- (.+)$/gm)) {
    transcript.call(call.tool, call.tool, { [call.field]: item.trim() });
  }
}

function readNotes({ context, codeContext }: Fields, transcript: Transcript): void {
  for (const note of items(context)) {
    const { compiled, file } = fields(note);
    transcript.private(string(note) || string(compiled), fileName(string(file)) || 'your notes');
  }
  for (const run of Object.values(fields(codeContext)).map(fields)) {
    transcript.model(string(run.code));
    transcript.private(string(fields(run.results).std_out), 'the output of code');
  }
}

function readReferences(references: Fields, transcript: Transcript): void {
  const online = fields(references.onlineContext);
  transcript.model([...items(references.inferredQueries).map(string), ...Object.keys(online)].join('\n'));
  readNotes(references, transcript);
  const results = Object.values(online).map(fields);
  for (const { webpages: _, ...found } of results) transcript.searched(found);
  // The model chose these pages, and it wrote their "snippets" too.
  for (const { webpages } of results) if (webpages) transcript.model(JSON.stringify(webpages));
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
  for (const step of items(message.trainOfThought)) {
    readStatus(string(step) || string(fields(step).data), transcript);
  }
  readReferences({ ...message, inferredQueries: fields(message.intent)['inferred-queries'] }, transcript);
  transcript.model(string(message.message));
}
