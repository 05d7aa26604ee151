import type { Finding, View } from '../engine/evidence';
import type { Channel } from '../engine/request';
import type { Answer } from '../policy/approvals/answers';
import type { PendingItem } from '../policy/approvals/pending-item';
import type { Mention } from '../policy/conversation/mentions';
import type { SeenSummary } from '../policy/conversation/seen';
import type { Restrictions } from '../policy/settings/managed';
import type { ReaderName, Unseen } from '../policy/settings/profile';
import type { Dependency, Site } from '../policy/settings/site';
import type { CallScope } from '../policy/tools/call-scope';
import type { GateStatus } from './gate-routes';

/** Something that keeps Sluice from doing its job. While there is one, nothing may say "protected". */
export interface Problem {
  code: 'permission' | 'start' | 'storage' | 'rules' | 'floor';
  detail: string;
}

/** A way out that stays open on a protected site. */
export type Gap =
  /** Network prediction is on, by the person's choice or another extension's or a policy's: host names leak. */
  | 'prediction-kept'
  | 'prediction-controlled'
  /** The person allowed WebRTC on this site. */
  | 'webrtc'
  /** A preview has run with the chat's origin, and so as a script in the page. */
  | 'same-origin-preview'
  /** A script that runs while a frame is being inserted can take an unlocked WebRTC constructor from it. */
  | 'frame-webrtc'
  /** The browser does not run Sluice in private windows. */
  | 'private-windows'
  /** The page loaded before Sluice guarded it: its open connections go on until a reload. */
  | 'needs-reload'
  /** Chromium: a script could swap the body of a request within the seconds of its release. */
  | 'body-swap'
  /** After a click in it, a `data:` page in an `object`, or on Chromium another site's frame, can leave unjudged. */
  | 'frame-popups'
  /** Chromium: another protected site has the same host name, and the two share their dependencies. */
  | 'shared-host'
  /** Chromium: this site has a service worker, so those of other apps on its host name stay offline. */
  | 'sibling-workers'
  /** Chromium: while another app on this host name is open, a shared worker that a script hides can get out. */
  | 'sibling-open'
  /** Chromium: the chat is a frame of another site, where part of the floor is laid only after it has loaded. */
  | 'embedded';

export interface StoppedHost {
  /** With its port. */
  host: string;
  count: number;
  channels: Channel[];
  /** There was evidence against a request to it, whatever became of that request. */
  suspect: boolean;
  /** What "allow for this site and reload" would add. Its other channels get a grant. */
  dependencies: Dependency[];
}

export interface TabStatus {
  tabId: number;
  /** Absent on a page that cannot be protected, such as the browser's own. */
  origin?: string;
  /** Set when the tab, or a frame in it, is protected. */
  site?: Site;
  appName?: string;
  /** `stream`: the app's own traffic is read. `page`: user turns are read from the page. `not-begun`: an empty chat of an app that has a reader. */
  conversation: 'stream' | 'not-begun' | 'page' | 'typed-only';
  /** The stream format that is read. `unknown`: the app streams in a way that Sluice cannot read. */
  format?: ReaderName | 'unknown';
  seen?: SeenSummary;
  /** Old conversation text has been dropped. */
  conversationOverflowed: boolean;
  /** What the model is given and Sluice is not. `start`: the app loaded only the end of the conversation. */
  unseen: (Unseen | 'start')[];
  serverTools: 'gated' | 'gate-down' | 'watched' | 'invisible';
  gaps: Gap[];
  stopped: StoppedHost[];
}

/** A server-side tool call with evidence against it, which Sluice could not hold. */
export interface ToolAlert {
  id: string;
  site: string;
  tabId: number;
  tool: string;
  /** Where it went, if it names a URL. */
  host?: string;
  mention?: Mention;
  args: string;
  verdict: 'ask' | 'block';
  findings: Finding[];
  views: View[];
  canStop: boolean;
  incognito?: boolean;
  /** The paired gate was not connected, so its hook may have denied the call. Otherwise it has been sent. */
  gateDown?: boolean;
  at: number;
}

/** An answer that can still be undone. */
export interface RecentAnswer {
  undoId: string;
  site: string;
  host: string;
  channel: Channel;
  answer: Exclude<Answer, CallScope['kind']>;
  /** It made the host the chat's own server. */
  isServer?: boolean;
  at: number;
}

/** A tool that runs unasked in one conversation. */
export interface AllowedTool extends CallScope {
  site: string;
  undoId: string;
}

export interface Overview {
  problems: Problem[];
  sites: Site[];
  /** Oldest first. */
  items: PendingItem[];
  /** How many more requests were stopped than the queue can hold. */
  overflow: { site: string; count: number }[];
  alerts: ToolAlert[];
  recent: RecentAnswer[];
  allowedTools: AllowedTool[];
  gate: GateStatus['state'];
  pausedUntil?: number;
  lockdown: boolean;
  /** The browser-wide setting. `off` means that Sluice switched it off. */
  prediction: 'off' | 'untouched' | 'kept' | 'controlled';
  restrictions: Restrictions;
  /** The sites that an update or an import took out of relaxed mode. */
  movedToStandard: string[];
  tab?: TabStatus;
}

/** What protecting a tab would involve. */
export interface Survey {
  origin: string;
  app?: { profile: string; name: string };
  /** What the page has loaded from elsewhere, beyond what its profile covers. */
  dependencies: Dependency[];
}

export interface SelfTest {
  passed: boolean;
  detail: string;
}
