import browser from 'webextension-polyfill';
import { RecentMap } from '../../engine/recent-map';
import type { Channel } from '../../engine/request';
import { withoutFragment } from '../../policy/address';

const CLEARANCE_MS = 60_000;

/** That a URL was let out a moment ago, and what its redirects inherit. */
export interface Clearance {
  site: string;
  channel: Channel;
  /** False for the site's own URLs: one of them may redirect to whatever the model wrote. */
  vouchesForHops: boolean;
}

export interface Hop {
  firstUrl: string;
  from?: Clearance;
}

/** Ties a later hop of a redirect to the request that started it. */
export class RedirectTracker {
  private readonly hops = new RecentMap<string, Hop>(500);
  private readonly cleared = new RecentMap<string, Clearance & { until: number }>(1_000);

  constructor() {
    browser.webRequest.onBeforeRedirect.addListener(
      ({ requestId, url }) => {
        const earlier = this.hops.get(requestId);
        this.hops.set(requestId, {
          firstUrl: earlier?.firstUrl ?? url,
          from: this.clearanceOf(url) ?? own(earlier),
        });
      },
      { urls: ['<all_urls>'] },
    );
  }

  markReleased(url: string, clearance: Clearance): void {
    this.cleared.set(withoutFragment(url), { ...clearance, until: Date.now() + CLEARANCE_MS });
  }

  clearanceOf(url: string): Clearance | undefined {
    const clearance = this.cleared.get(withoutFragment(url));
    return clearance && clearance.until > Date.now() ? clearance : undefined;
  }

  hopOf(requestId: string): Hop | undefined {
    return this.hops.get(requestId);
  }
}

/** A hop that passed without a clearance did so by a standing rule, and nobody scored it. */
function own(earlier: Hop | undefined): Clearance | undefined {
  return earlier?.from && { ...earlier.from, vouchesForHops: false };
}
