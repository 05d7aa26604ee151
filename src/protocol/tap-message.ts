import * as v from 'valibot';

/** Counts the page's requests and sockets. */
const id = v.number();

const TapPartSchema = v.variant('type', [
  /** A request or socket to the app's API. `path` includes the query. */
  v.object({
    type: v.literal('open'),
    id,
    path: v.string(),
    /** Absent for the page's own. */
    origin: v.optional(v.string()),
    /** Absent for a socket and an `EventSource`. */
    method: v.optional(v.string()),
    body: v.optional(v.string()),
    /** The headers that sign the request in. They go nowhere but back to that API, with "Stop run". */
    auth: v.optional(v.record(v.string(), v.string())),
  }),
  /** The reply is a stream of server-sent events. `version` is what the AI SDK's header says. */
  v.object({ type: v.literal('stream'), id, version: v.optional(v.string()) }),
  /** A socket's frame, a piece of a stream, or a whole reply. */
  v.object({ type: v.literal('received'), id, text: v.string() }),
  v.object({ type: v.literal('sent'), id, text: v.string() }),
  v.object({ type: v.literal('end'), id }),
  /** The page wrote a `localStorage` key that names the conversation it shows. */
  v.object({ type: v.literal('stored'), key: v.string(), value: v.string() }),
]);
export type TapPart = v.InferOutput<typeof TapPartSchema>;
export type TappedRequest = Extract<TapPart, { type: 'open' }>;

/** From the page to the content script: a copy of the app's traffic, in order. Any script could have sent it. */
export const TapMessageSchema = v.object({ parts: v.array(TapPartSchema) });
export type TapMessage = v.InferOutput<typeof TapMessageSchema>;

/** From the content script to the page, about one of the page's connections. */
export type TapCommand =
  /** Send `text` on this socket. */
  | { type: 'send'; id: number; text: string }
  /** End this request, as the page's Stop button would. */
  | { type: 'abort'; id: number }
  /** No reader wants it, so copy no more. */
  | { type: 'ignore'; id: number };

/** Fired on the window, with a file input as its `relatedTarget`, when a script opens that input's chooser. */
export const FILE_CHOOSER = 'sluice-file-chooser';
