import * as v from 'valibot';
import { CHANNELS } from '../engine/request';
import { ConversationEventSchema } from '../policy/conversation/conversation-event';
import { MAX_BODY_BYTES } from './body-limit';
import type { AlertSummary, FrameConfig, HeldCallsSummary, Outcome } from './frame-messages';
import { LINK_CHOICES } from './link-question';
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
     * `new-tab`: by the time of an answer the page may no longer be able to open a window, and then the background does.
     */
    intent: v.optional(v.picklist(['send', 'press', 'message', 'new-tab']), 'send'),
    /** The request holds, word for word, the message that the person has just sent. */
    carriesMessage: v.optional(v.boolean(), false),
    /** It may be the call that opens the conversation on the chat's server. */
    precedesMessage: v.optional(v.boolean(), false),
  }),
  returns<Outcome>(),
);

/** The page no longer wants the request. */
export const withdraw = route('content', 'withdraw', v.object({ key: v.string() }));

/** The person has answered the confirmation at a link. */
export const answerLink = route(
  'content',
  'answer-link',
  v.object({ id: v.string(), choice: v.picklist(LINK_CHOICES) }),
);

/** Shows an item: at its link if that is clean, else in Sluice's own window. Replies false if the item is gone. */
export const review = route(
  'content',
  'review',
  v.object({ key: v.string(), byPerson: v.boolean() }),
  returns<boolean>(),
);

/** Opens the popup, in Sluice's own window, on the sender's tab. */
export const openPopup = route('content', 'open-popup', v.object({}));

/**
 * Judges again what the floor has stopped before, without the page requesting it. With `reopen`, the person has
 * pressed Review, so what they denied comes back into the queue.
 */
export const recheck = route(
  'content',
  'recheck',
  v.object({
    requests: v.pipe(
      v.array(v.object({ url: v.string(), channel: v.picklist(CHANNELS), firstUrl: v.optional(v.string()) })),
      v.maxLength(1_000),
    ),
    reopen: v.boolean(),
  }),
  returns<Outcome[]>(),
);

/** Whether the frame may load again for the sake of these released URLs. Only the background can see a loop. */
export const mayReload = route(
  'content',
  'may-reload',
  v.object({ urls: v.array(v.string()) }),
  returns<boolean>(),
);

/** Has the parent load the sender's frame, which is at this address, again. Replies with whether it could. */
export const reloadFromParent = route(
  'content',
  'reload-from-parent',
  v.object({ url: v.string() }),
  returns<boolean>(),
);

export const summariseAlerts = route(
  'content',
  'summarise-alerts',
  v.object({}),
  returns<AlertSummary | null>(),
);

export const hideAlerts = route('content', 'hide-alerts', v.object({}));

export const MAX_LINKS_ASKED = 200;
/** Replies with the links that carry private data, each with what it carries. Nothing is released or queued. */
export const findLeaks = route(
  'content',
  'find-leaks',
  v.object({ urls: v.pipe(v.array(v.string()), v.maxLength(MAX_LINKS_ASKED)) }),
  returns<[url: string, reason: string][]>(),
);

export const summariseHeldCalls = route(
  'content',
  'summarise-held-calls',
  v.object({}),
  returns<HeldCallsSummary | null>(),
);

/** The latest call that the gate refused for the sender's site. */
export const summariseBlockedCall = route(
  'content',
  'summarise-blocked-call',
  v.object({}),
  returns<{ key: string; tool: string; reason?: string } | null>(),
);

/** Opens Sluice's own window on the calls that the gate holds for the sender's site. */
export const reviewHeldCalls = route('content', 'review-held-calls', v.object({}));

/** Opens the hidden page that reads documents. */
export const openReader = route('content', 'open-reader', v.object({}));

export const reportEvents = route(
  'content',
  'report-events',
  v.object({ events: v.array(ConversationEventSchema) }),
);
