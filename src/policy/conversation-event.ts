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

/** What every stream reader turns its app's wire format into, in the order in which it happened. */
export const ConversationEventSchema = v.variant('type', [
  /** The tab now shows this thread. */
  v.object({ ...common, type: v.literal('open') }),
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
  /** A file, note or memory. `origin` completes "text from …". */
  v.object({ ...common, type: v.literal('private'), text: v.string(), origin: v.string() }),
  /** URLs that a search returned or that stood in a fetched page. Even with none, outside content came in. */
  v.object({
    ...common,
    type: v.literal('sources'),
    urls: v.array(v.string()),
    from: v.picklist(['search', 'page']),
    /** Loaded late, as an older page of history is. The reader has checked that the model did not write them first. */
    backdated: v.optional(v.boolean()),
  }),
  /** The model's words, in pieces of any size. */
  v.object({ ...common, type: v.literal('model'), text: v.string() }),
  v.object({ ...toolCall, type: v.literal('tool-call') }),
  /** A call whose URL may be a search result that the app has yet to report. Its `tool-call` follows. */
  v.object({ ...toolCall, type: v.literal('early-call') }),
]);
export type ConversationEvent = v.InferOutput<typeof ConversationEventSchema>;

/** What the model wrote in an event. */
export function modelTextOf(event: ConversationEvent): string {
  if (event.type === 'tool-call') return `\n${JSON.stringify(event.args)}\n`;
  return event.type === 'model' ? event.text : '';
}
