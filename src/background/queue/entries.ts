import type { QueueEntry } from '../../policy/approvals/queue';
import type { DecisionEntry } from '../../policy/audit/activity-entry';
import type { Basis } from '../../policy/verdict/decision';
import type { Attempt } from '../../policy/verdict/judge';
import type { Interception } from '../floor/floor';
import type { FrameAddress } from '../tabs/tell-frame';

/**
 * How a request goes on once it is allowed: its `element` retries, the `page` sends what it has held back,
 * the `tab` repeats its navigation, or a `new-tab` opens.
 */
export type Resume = 'element' | 'page' | 'tab' | 'new-tab';

/** A request on its way through the background. */
export interface PageRequest extends Interception {
  resume: Resume;
  /** The request holds the message that the person has just sent. */
  carriesMessage?: boolean;
  /** It may be the call that opens the conversation on the chat's server. */
  precedesMessage?: boolean;
  /** The key of the item that it takes over, such as that of a shorter form of its URL. */
  replaces?: string;
  /**
   * Set when the page has not asked anew, and Sluice looks again at what it has stopped. With `reopened`, the person
   * wants to see what they have denied.
   */
  again?: 'rechecked' | 'reopened';
}

interface Shown {
  /** The window has opened for it by itself, which it does only once. */
  shown?: boolean;
}

/** A request of the browser's that waits for the person. */
export interface RequestEntry extends QueueEntry, Shown {
  kind: 'request';
  resume: Resume;
  /** Redacted for the log while the conversation is at hand. */
  destination: string;
  /** Without its body. */
  request: Attempt;
  firstUrl?: string;
  /** For `tab`: the page has stayed, and repeats the navigation itself. */
  pageKept?: boolean;
  /** The URLs inside the request that have no standing of their own. */
  unvouched: string[];
  /** The conversation in which it was judged. */
  thread: string;
  /** The keyed hash under which the answer is remembered. */
  hash: string;
  /** The keyed hash under which a stop is remembered. */
  stopHash: string;
  /** The pattern that trust with the person's own words would cover. */
  ownWordsPattern?: string;
  /** The frame that shows this link's confirmation. */
  confirmingIn?: FrameAddress;
  /** A body or headers were judged with it, so the URL alone cannot clear it. */
  hasPayload: boolean;
  /** How many equal requests wait on this one item. */
  waiters: number;
}

/** A server's call that the gate holds or has refused. The gate has the last word on it, and its end is logged then. */
export interface CallEntry extends QueueEntry, Shown {
  kind: 'call';
  thread?: string;
  onAnswer(allowed: boolean, basis: Basis, given?: Pick<DecisionEntry, 'answer' | 'undoId'>): void;
}

export type Entry = RequestEntry | CallEntry;
