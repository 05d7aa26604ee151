import type { Channel } from '../engine/request';
import type { ConversationEvent } from '../policy/conversation/conversation-event';
import type { Profile } from '../policy/settings/profile';
import type { Site } from '../policy/settings/site';
import type { Basis } from '../policy/verdict/decision';
import type { LinkQuestion } from './link-question';
import type { TabStatus } from './overview';

export interface FrameConfig {
  /** Absent when the frame is not part of a protected site. */
  site?: Site;
  profile?: Profile;
}

/** What became of a request. The page can read it, so it holds no excerpt. */
export interface Outcome {
  /**
   * `released`: the floor lets it out once, if the page tries now. `passed`: it went out as it was.
   * `waiting` and `blocked` have an item for the person to answer; `refused` has none.
   */
  state: 'released' | 'passed' | 'waiting' | 'blocked' | 'refused';
  basis: Basis;
  url: string;
  /** The URL that the page asked for, when `url` is a later hop. */
  firstUrl?: string;
  channel: Channel;
  host: string;
  key?: string;
  /** The page is to wait for the answer. */
  held?: boolean;
  /** The strongest finding's reason, or the error, in the browser's language. */
  reason?: string;
  /** Sluice has seen all of this conversation's searches. */
  searchesKnown?: boolean;
  /** The item asks whether the request goes to the chat's own server. */
  asksForServer?: boolean;
}

/** The tab's "Already sent" alerts, as far as its page may know of them. */
export interface AlertSummary {
  count: number;
  /** Of the newest. */
  id: string;
  tool: string;
  reason: string;
  hasAddress: boolean;
  gateDown?: boolean;
}

/** The site's calls that the gate holds. The page can read this, so it names no tool, argument or finding. */
export interface HeldCallsSummary {
  count: number;
  /** When the first of them is denied. */
  until: number;
}

export interface FrameReport {
  following: TabStatus['conversation'];
  format?: TabStatus['format'];
  /** The page ran for a while without the guards that it has now, and may have kept connections open. */
  late: boolean;
  sameOriginPreview: boolean;
}

export interface Replay {
  events: ConversationEvent[];
  /** False if the page has had to drop some, or never had any. */
  isWhole: boolean;
}

/** From the background to a content script, with each reply's type. */
export interface FrameMessages {
  config: { payload: FrameConfig; reply: undefined };
  /** For requests that the floor stopped. */
  outcomes: { payload: Outcome[]; reply: undefined };
  /** For a proposal that had to wait. Replies with whether the page can still open a new tab for it. */
  answered: { payload: Outcome; reply: boolean };
  'confirm-link': { payload: LinkQuestion; reply: true };
  /** The link with this id needs its confirmation no more. */
  'close-link': { payload: string; reply: undefined };
  /** Asks for all that the page has reported of this thread. */
  replay: { payload: string; reply: Replay };
  /** A refusal may no longer hold, as after Undo or a lockdown. */
  recheck: { payload: null; reply: undefined };
  /** Goes on with a navigation that was stopped while the page stayed in place. */
  navigate: { payload: string; reply: undefined };
  /** Loads again the frames at this `blob:` address. Replies with whether there were any. */
  'reload-frames': { payload: string; reply: boolean };
  alerts: { payload: AlertSummary | null; reply: undefined };
  /** The site's held calls have changed. */
  'held-calls': { payload: null; reply: undefined };
  /** Whether a style sheet of another origin, which has loaded, names this URL. */
  'named-by-sheet': { payload: string; reply: boolean };
  /** Which of these URLs an element holds now, and on which channel. */
  locate: { payload: string[]; reply: [string, Channel][] };
  /** Tries to load this URL as the page would. */
  probe: { payload: string; reply: undefined };
  /** Replies once all that the page knows of its conversation has reached the background. */
  'catch-up': { payload: null; reply: undefined };
  /** Replies once the person is not typing. */
  'await-quiet': { payload: null; reply: undefined };
  report: { payload: null; reply: FrameReport };
  /** Asks the page to read a thread that it no longer shows, and gives whether it could. */
  'read-thread': { payload: string; reply: boolean };
  /** Replies with the cause of a failure, or null. */
  'stop-run': { payload: { thread?: string }; reply: string | null };
}
