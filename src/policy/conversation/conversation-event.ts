import * as v from 'valibot';

const common = {
  /** The app's id of the conversation. Without one, an event belongs to the one that the tab shows. */
  thread: v.optional(v.string()),
  /** Replayed from the app's history, and not happening now. */
  history: v.optional(v.boolean()),
};

const toolCall = { ...common, id: v.string(), tool: v.string(), args: v.unknown() };

/** The `part` of a `coverage` event that stands for a thread's first messages. */
export const START = 'start';

/** The `part` of a `coverage` event that stands for traffic which a reader did not understand. */
export const FORMAT = 'format';
/** The thread of a tab whose address names none. */
export const TAB_THREAD = '';
/** Starts the thread of a new chat that has no id yet. */
export const DRAFT = 'draft:';

/** Why an uploaded file's text is not known, or not all of it. */
export const FILE_PROBLEMS = [
  'reading',
  'not-text',
  'encrypted',
  'scanned',
  'damaged',
  'encoding',
  'too-large',
  'too-long',
  'too-slow',
  'too-many',
  'failed',
] as const;
export type FileProblem = (typeof FILE_PROBLEMS)[number];

/** Completes "text from …" for a tool's result. */
export function outputOf(tool: string): string {
  return `the output of ${tool || 'a tool'}`;
}

/** What every stream reader turns its app's wire format into, in the order in which it happened. */
export const ConversationEventSchema = v.variant('type', [
  /** The tab now shows this thread. With `continues`, it is that draft, which the address has just named. */
  v.object({ ...common, type: v.literal('open'), continues: v.optional(v.string()) }),
  /** This thread is a side chat: a tab that shows `parent` may show it too. */
  v.object({ ...common, type: v.literal('side-chat'), parent: v.string() }),
  /** Whether Sluice saw a part of the thread, such as its start or a sub-agent's work. Once seen, it stays so. */
  v.object({ ...common, type: v.literal('coverage'), part: v.string(), seen: v.boolean() }),
  /** The app's own traffic about this thread is being read, so what enters it will be reported. */
  v.object({ ...common, type: v.literal('followed') }),
  /** Text from trusted input events. Only the content script's own listeners report it. */
  v.object({ ...common, type: v.literal('typed'), text: v.string() }),
  /** A user turn. It is private text, but sources no URL: a link can plant a prompt. */
  v.object({ ...common, type: v.literal('user'), text: v.string() }),
  /** A file, note or memory. `origin` is an `Origin`. */
  v.object({
    ...common,
    type: v.literal('private'),
    text: v.string(),
    origin: v.nullable(v.string()),
    /** Sluice read it from the file itself, and not from the app's traffic. */
    attached: v.optional(v.boolean()),
  }),
  /** URLs that a search returned or that stood in a fetched page. */
  v.object({
    ...common,
    type: v.literal('sources'),
    urls: v.array(v.string()),
    from: v.picklist(['search', 'page']),
    /** Loaded late, as an older page of history is. The reader has checked that the model did not write them first. */
    backdated: v.optional(v.boolean()),
    /** For a fetched page: its host, and the e-mail addresses, accounts and hosts in its text, these with their passages. */
    page: v.optional(
      v.object({
        host: v.string(),
        names: v.array(v.string()),
        passages: v.optional(v.array(v.tuple([v.string(), v.string()]))),
      }),
    ),
  }),
  /** The model's words, in pieces of any size. */
  v.object({ ...common, type: v.literal('model'), text: v.string() }),
  v.object({ ...toolCall, type: v.literal('tool-call') }),
  /** A call whose URL may be a search result that the app has yet to report. Its `tool-call` follows. */
  v.object({ ...toolCall, type: v.literal('early-call') }),
  /** For the status: a search that listed `count` addresses. */
  v.object({ ...common, type: v.literal('searched'), query: v.string(), count: v.number() }),
  /** A tool that nobody has declared gave a result, with these URLs in its URL fields and in its text. */
  v.object({
    ...common,
    type: v.literal('unknown-tool'),
    id: v.string(),
    tool: v.string(),
    listed: v.array(v.string()),
    quoted: v.array(v.string()),
  }),
  v.object({
    ...common,
    type: v.literal('unread-file'),
    name: v.string(),
    problem: v.picklist(FILE_PROBLEMS),
  }),
  /** All of an attached file's text has been reported. */
  v.object({ ...common, type: v.literal('read-file'), name: v.string() }),
]);
export type ConversationEvent = v.InferOutput<typeof ConversationEventSchema>;

/** What the model wrote in an event. */
export function modelTextOf(event: ConversationEvent): string {
  if (event.type === 'tool-call') return `\n${JSON.stringify(event.args)}\n`;
  return event.type === 'model' ? event.text : '';
}
