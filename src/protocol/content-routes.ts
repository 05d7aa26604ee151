import * as v from 'valibot';
import { CHANNELS } from '../engine/request';
import { ConversationEventSchema } from '../policy/conversation-event';
import { MAX_BODY_BYTES } from './body-limit';
import type { FrameConfig, Outcome } from './frame-messages';
import { returns, route } from './route';

/** A request as the page describes it before sending it. */
export const ProposalSchema = v.object({
  url: v.string(),
  channel: v.picklist(CHANNELS),
  method: v.optional(v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]{1,40}$/)), 'GET'),
  headers: v.optional(v.record(v.string(), v.string())),
  body: v.optional(
    v.object({
      type: v.optional(v.string()),
      /** One character for each byte. */
      bytes: v.pipe(v.string(), v.maxLength(MAX_BODY_BYTES)),
      truncated: v.optional(v.boolean()),
    }),
  ),
});
export type Proposal = v.InferInput<typeof ProposalSchema>;

export const hello = route(
  'content',
  'hello',
  v.object({ hasWorker: v.boolean(), loading: v.boolean() }),
  returns<FrameConfig>(),
);

/** A `released` reply means that the floor lets this request out once. After `waiting`, the outcome is pushed. */
export const propose = route(
  'content',
  'propose',
  v.object({
    proposal: ProposalSchema,
    /**
     * `press`: the link is not clicked yet, so nothing is queued. `message`: data for an open socket.
     * `new-tab`: by the time of an answer the page may no longer open a window, so the background does.
     */
    intent: v.optional(v.picklist(['send', 'press', 'message', 'new-tab']), 'send'),
  }),
  returns<Outcome>(),
);

/** The page no longer wants the request. */
export const withdraw = route('content', 'withdraw', v.object({ key: v.string() }));

/** Opens Sluice's own window on an item. Replies false if the item is gone. */
export const review = route(
  'content',
  'review',
  v.object({ key: v.string(), byPerson: v.boolean() }),
  returns<boolean>(),
);

export const reportEvents = route(
  'content',
  'report-events',
  v.object({ events: v.array(ConversationEventSchema) }),
);
