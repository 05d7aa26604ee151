import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { Basis } from '../../policy/verdict/decision';
import type { Attempt } from '../../policy/verdict/judge';
import type { Outcome } from '../../protocol/frame-messages';
import type { Floor } from '../floor/floor';
import type { RedirectTracker } from '../floor/redirect-tracker';
import type { AnswerMemory } from '../memory/answer-memory';
import type { RequestEntry, Resume } from '../queue/entries';
import { NAVIGATIONS, outcomeOf } from '../queue/entry-of';
import type { SettingsStore } from '../settings/settings-store';
import { type FrameAddress, tellFrame } from '../tabs/tell-frame';
import { OutcomeSender } from './outcome-sender';
import type { Verdicts } from './verdicts';

const VISIT_MS = 30 * 24 * 60 * 60 * 1000;

interface Needs {
  floor: Floor;
  redirects: RedirectTracker;
  memory: AnswerMemory;
  verdicts: Verdicts;
  settings: SettingsStore;
}

export interface OutgoingRequest {
  site: string;
  tabId: number;
  incognito?: boolean;
  request: Attempt;
  basis: Basis;
  knownRules?: string[];
  /** It goes out this one time, by "Allow anyway". */
  overridden?: boolean;
  resume: Resume;
  pageKept?: boolean;
}

/** Carries a verdict out: opens the floor for a request, and tells whoever has to send it. */
export class Delivery {
  private readonly sender = new OutcomeSender();

  constructor(private readonly needs: Needs) {}

  /** Notes that a request is going out, for the sake of its redirects and of later returns to its page. */
  markReleased({
    site,
    request: { url, channel, method = 'GET' },
    basis,
    incognito,
    knownRules = [],
    overridden,
  }: OutgoingRequest): void {
    const { redirects, memory, verdicts } = this.needs;
    const own = originOf(url) === site;
    // A sign-in that the person let start goes on like a clicked link.
    const navigates = own ? channel === 'link' : NAVIGATIONS.includes(channel);
    redirects.markReleased(url, {
      site,
      channel: navigates ? 'link' : channel,
      vouchesForHops: !own && basis !== 'relaxed',
    });
    if (navigates && method === 'GET' && !own && !overridden && basis !== 'paused') {
      memory.remember(
        verdicts.visitHash(site, url),
        {
          site,
          verdict: 'visited',
          seen: knownRules.map((rule) => memory.hash(rule)),
          expiresAt: Date.now() + VISIT_MS,
        },
        incognito,
      );
    }
  }

  async release(outgoing: OutgoingRequest): Promise<void> {
    const { url, channel, method = 'GET' } = outgoing.request;
    this.markReleased(outgoing);
    if (!originOf(url)) return;
    const { tabId, knownRules } = outgoing;
    await Promise.all([
      this.needs.floor.release({ url, method, channel, tabId, knownRules }),
      this.keepPage(outgoing),
    ]);
  }

  /** Sends an entry that has left the queue on its way. */
  async resume(entry: RequestEntry, basis: Basis): Promise<void> {
    const { request, resume, item } = entry;
    const { site, incognito, tabId = -1, frameId } = item;
    const outgoing = {
      site,
      incognito,
      tabId,
      request,
      basis,
      resume,
      pageKept: entry.pageKept,
      overridden: item.verdict === 'block',
      knownRules: item.findings.map((finding) => finding.rule),
    };
    await Promise.all(Array.from({ length: entry.waiters }, () => this.release(outgoing)));
    const outcome: Outcome = { ...outcomeOf(entry), state: 'released', basis };
    if (resume === 'element') this.tell({ tabId, frameId }, outcome);
    else if (resume === 'page') void tellFrame({ tabId, frameId }, 'answered', outcome);
    else if (resume === 'tab')
      void this.resumeNavigation(tabId, request.url, entry.pageKept).catch(console.error);
    // A tab that the page opens keeps its referrer, its cookies' rules and the floor for its redirects.
    else if (!(await tellFrame({ tabId, frameId }, 'answered', outcome)))
      await openBeside(tabId, request.url);
  }

  /** For a navigation that the floor stopped and has released. */
  async resumeNavigation(tabId: number, url: string, pageKept = false): Promise<void> {
    if (pageKept) await tellFrame({ tabId, frameId: 0 }, 'navigate', url);
    else await this.needs.floor.resumeNavigation(tabId, url);
  }

  /** Has the tab keep its page if a redirect of the navigation that is about to start is stopped. */
  async keepPage({ site: origin, tabId, request, resume, pageKept }: OutgoingRequest): Promise<void> {
    const site = this.needs.settings.site(origin);
    const fromPage = resume === 'page' || pageKept;
    if (site && fromPage && NAVIGATIONS.includes(request.channel))
      await this.needs.floor.keepPage(tabId, site);
  }

  /** Tells whoever waits for an entry that it will not go out. */
  refuse(entry: RequestEntry, basis: Basis): void {
    const { tabId = -1, frameId } = entry.item;
    const outcome: Outcome = { ...outcomeOf(entry), state: 'refused', basis };
    if (entry.resume === 'element') this.tell({ tabId, frameId }, outcome);
    else if (entry.resume === 'tab')
      void this.needs.floor.abandonNavigation(tabId, outcome.url).catch(console.error);
    else void tellFrame({ tabId, frameId }, 'answered', outcome);
  }

  tell(frame: FrameAddress, outcome: Outcome): void {
    this.sender.tell(frame, outcome);
  }
}

async function openBeside(tabId: number, url: string): Promise<void> {
  const { windowId, index } = await browser.tabs.get(tabId);
  await browser.tabs.create({ url, windowId, index: index + 1, openerTabId: tabId });
}
