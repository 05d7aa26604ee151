import type { Channel } from '../../engine/request';
import type { Site } from '../../policy/settings/site';
import type { Attempt } from '../../policy/verdict/judge';
import type { Gap } from '../../protocol/overview';
import type { Problems } from '../problems';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import type { RedirectTracker } from './redirect-tracker';

/** A request from a protected site that no standing rule lets out. */
export interface Interception {
  site: Site;
  /** -1 for a request from a service worker or a shared worker. */
  tabId: number;
  /** The frame whose document holds the element. */
  frameId: number;
  documentId?: string;
  /** The id of the document that asked, in whichever frame. */
  askedBy?: string;
  incognito: boolean;
  request: Attempt;
  /** The URL that the page asked for, when this is a later hop. */
  firstUrl?: string;
  /** It would replace the tab's document. */
  topLevel?: boolean;
  /** The tab still shows its page, whose content script has to repeat the navigation. */
  pageKept?: boolean;
}

export interface Release {
  url: string;
  method: string;
  channel: Channel;
  tabId: number;
  /** The rules whose findings the person saw. A floor that can read the real body looks for others in it. */
  knownRules?: string[];
}

/** What a page needs at the moment when it asks for it. Repeating such a request later does not mend the page. */
export const PAGE_PARTS: readonly Channel[] = ['script', 'style', 'font'];

export const RELEASE_MS = 5_000;

/** What a floor needs from the rest of the background. */
export interface FloorHost {
  ready(): Promise<unknown>;
  settings: SettingsStore;
  tabs: TabSites;
  redirects: RedirectTracker;
  problems: Problems;
  isPaused(): boolean;
  /** Resolves with whether the request may go out. It never waits for the person. */
  intercept(interception: Interception): Promise<boolean>;
  hasNewEvidence(interception: Interception, knownRules: readonly string[]): Promise<boolean>;
  /** A request that went out unjudged because of the pause. */
  passedInPause(interception: Interception): void;
  shielded(attempt: { url: string; channel: Channel; initiator?: string; incognito: boolean }): void;
}

/** The browser's network layer, denying what a protected site sends elsewhere. One adapter for each browser. */
export interface Floor {
  /** Whether a request stays alive while it is judged. If not, it has failed, and must be released and retried. */
  readonly holdsRequests: boolean;
  /** Brings the browser in line with the settings and the pause. */
  apply(): Promise<void>;
  /**
   * Lets this exact URL and method out, until its first use or for five seconds. A floor that cannot hold a request
   * lets a clean one of the `PAGE_PARTS` out until `endLastingReleases`, so that the page can load it in its turn.
   */
  release(release: Release): Promise<void>;
  /** For when a verdict may no longer hold. `withMedia` also interrupts what is playing. */
  endLastingReleases(withMedia: boolean): Promise<void>;
  /** A navigation is about to start in this tab. If one of its redirects is stopped, the page is to stay. */
  keepPage(tabId: number, site: Site): Promise<void>;
  /** Makes a tab repeat the navigation that was stopped, once it is released. */
  resumeNavigation(tabId: number, url: string): Promise<void>;
  /** Returns a tab to where it was before a navigation that is refused. */
  abandonNavigation(tabId: number, url: string): Promise<void>;
  noteWorker(site: Site, incognito: boolean): Promise<void>;
  gaps(site: Site, embedded: boolean): Gap[];
}
