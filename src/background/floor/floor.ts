import type { Channel } from '../../engine/request';
import type { Attempt } from '../../policy/judge';
import type { Site } from '../../policy/site';
import type { Gap } from '../../protocol/overview';
import type { SettingsStore } from '../storage/settings-store';
import type { TabSites } from '../tab-sites';
import type { Trail } from './trail';

/** A request from a protected site that no standing rule lets out. */
export interface Interception {
  site: Site;
  /** -1 for a request from a service worker or a shared worker. */
  tabId: number;
  /** The frame whose document holds the element. */
  frameId: number;
  documentId?: string;
  incognito: boolean;
  request: Attempt;
  /** The URL that the page asked for, when this is a later hop. */
  firstUrl?: string;
  /** It would replace the tab's document. */
  topLevel?: boolean;
}

export interface Release {
  url: string;
  method: string;
  channel: Channel;
  tabId: number;
  /** The rules whose findings the person saw. A floor that can read the real body looks for others in it. */
  knownRules?: string[];
}

export const RELEASE_MS = 5_000;

/** What a floor needs from the rest of the background. */
export interface FloorHost {
  ready(): Promise<unknown>;
  settings: SettingsStore;
  tabs: TabSites;
  trail: Trail;
  isPaused(): boolean;
  /** Resolves with whether the request may go out. It never waits for the person. */
  intercept(interception: Interception): Promise<boolean>;
  hasNewEvidence(interception: Interception, knownRules: readonly string[]): Promise<boolean>;
  /** A request that went out because of the pause. */
  passedInPause(interception: Interception): void;
  shielded(attempt: { url: string; channel: Channel; initiator?: string; incognito: boolean }): void;
}

/** The browser's network layer, denying what a protected site sends elsewhere. One adapter for each browser. */
export interface Floor {
  /** Whether a request stays alive while it is judged. If not, it has failed, and must be released and retried. */
  readonly holdsRequests: boolean;
  /** Brings the browser in line with the settings and the pause. */
  apply(): Promise<void>;
  /** Lets this exact URL and method out, until its first use or for five seconds. */
  release(release: Release): Promise<void>;
  /** Makes a tab repeat the navigation that was stopped, once it is released. */
  resumeNavigation(tabId: number, url: string): Promise<void>;
  /** Returns a tab to where it was before a navigation that is refused. */
  abandonNavigation(tabId: number, url: string): Promise<void>;
  noteWorker(site: Site, incognito: boolean): Promise<void>;
  gaps(site: Site, embedded: boolean): Gap[];
}
