import * as v from 'valibot';

/** Counts the page's requests and sockets. */
const id = v.number();

const TapPartSchema = v.variant('type', [
  /** A request or socket of the page's own origin. `path` includes the query. */
  v.object({ type: v.literal('open'), id, path: v.string(), body: v.optional(v.string()) }),
  /** A socket's frame, a piece of a stream, or a whole reply. */
  v.object({ type: v.literal('received'), id, text: v.string() }),
  v.object({ type: v.literal('sent'), id, text: v.string() }),
  v.object({ type: v.literal('end'), id }),
  /** The page wrote a `localStorage` key that names the conversation it shows. */
  v.object({ type: v.literal('stored'), key: v.string(), value: v.string() }),
]);
export type TapPart = v.InferOutput<typeof TapPartSchema>;

/** From the page to the content script: a copy of the app's traffic, in order. Any script could have sent it. */
export const TapMessageSchema = v.object({ parts: v.array(TapPartSchema) });
export type TapMessage = v.InferOutput<typeof TapMessageSchema>;

/** From the content script to the page: send `text` on one of the page's own sockets. */
export interface TapCommand {
  type: 'send';
  id: number;
  text: string;
}
