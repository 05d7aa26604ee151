import * as v from 'valibot';

const common = {
  /** The app's id of the conversation. Without one, an event belongs to the one that the tab shows. */
  thread: v.optional(v.string()),
  /** Replayed from the app's history, and not happening now. */
  history: v.optional(v.boolean()),
};

/** What every stream reader turns its app's wire format into, in the order in which it happened. */
export const ConversationEventSchema = v.variant('type', [
  /** The tab now shows this thread. */
  v.object({ ...common, type: v.literal('open') }),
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
  }),
  /** The model's words, in pieces of any size. */
  v.object({ ...common, type: v.literal('model'), text: v.string() }),
  v.object({
    ...common,
    type: v.literal('tool-call'),
    id: v.string(),
    tool: v.string(),
    args: v.unknown(),
  }),
]);
export type ConversationEvent = v.InferOutput<typeof ConversationEventSchema>;
