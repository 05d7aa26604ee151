import type { Channel } from '../../engine/request';
import { withoutFragment } from '../../policy/address';
import { longerForms } from '../../policy/conversation/growing-urls';
import type { ApprovalWindow } from '../approvals/approval-window';
import type { LinkConfirmations } from '../approvals/link-confirmations';
import type { Conversations } from '../conversations/conversations';
import type { Restorer } from '../conversations/restorer';
import type { Floor, Interception } from '../floor/floor';
import type { StoppedHosts } from '../memory/stopped-hosts';
import type { PageRequest } from '../queue/entries';
import type { PendingQueue } from '../queue/pending-queue';
import type { Checkpoint } from '../requests/checkpoint';
import type { Delivery } from '../requests/delivery';
import type { EngineHost } from '../settings/engine-host';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';
import type { PressedLinks } from './pressed-links';
import { RequestBatcher } from './request-batcher';

interface Needs {
  conversations: Conversations;
  engines: EngineHost;
  checkpoint: Checkpoint;
  delivery: Delivery;
  queue: PendingQueue;
  stopped: StoppedHosts;
  floor: Floor;
  tabs: TabSites;
  approvalWindow: ApprovalWindow;
  links: LinkConfirmations;
  pressed: PressedLinks;
  restorer: Restorer;
}

interface Arrival {
  pageRequest: PageRequest;
  done(allowed: boolean): void;
}

/** Channels that a renderer fills while the answer streams. */
const STREAMED: readonly Channel[] = ['image', 'media', 'frame', 'object'];

/** Time for a page to read its style sheets again. */
const SHEET_MS = 5_000;

/** Receives what the floor stopped, and hands it to the checkpoint once it has settled. */
export class StoppedRequests {
  private readonly batcher: RequestBatcher<Arrival>;

  constructor(private readonly needs: Needs) {
    this.batcher = new RequestBatcher<Arrival>(
      () => needs.engines.current.tuning.settleMs,
      (settled, unsettled) =>
        void this.dropUnfinished(settled, unsettled).then(
          (finished) => this.judge(finished),
          () => this.judge(settled),
        ),
    );
  }

  /** Resolves with whether the request may go out. */
  async intercept(interception: Interception): Promise<boolean> {
    const found = interception.tabId < 0 ? await this.findInTabs(interception) : interception;
    const pageRequest: PageRequest = {
      ...(await this.asNamedBySheet(this.asPressedLink(found))),
      resume: found.topLevel ? 'tab' : 'element',
    };
    const { site, tabId, request, firstUrl } = pageRequest;
    return new Promise((done) => {
      if (firstUrl || !STREAMED.includes(request.channel)) void this.judge([{ pageRequest, done }]);
      else if (!this.batcher.add(`${tabId} ${site.origin} ${site.mode}`, { pageRequest, done })) {
        this.needs.queue.countTurnedAway(site.origin, tabId);
        done(false);
      }
    });
  }

  private asPressedLink(interception: Interception): Interception {
    const { site, tabId, request, topLevel, firstUrl = request.url } = interception;
    const chatTab =
      topLevel && request.method === 'GET' ? this.needs.pressed.tabOf(site.origin, firstUrl) : undefined;
    if (chatTab === undefined) return interception;
    this.needs.conversations.noteOpened(tabId, chatTab);
    return { ...interception, request: { ...request, channel: 'link' } };
  }

  /** A font or an import that another origin's style sheet names is that server's choice, as its redirect would be. */
  private async asNamedBySheet(interception: Interception): Promise<Interception> {
    const { request } = interception;
    const mayBeNamed = (request.channel === 'font' || request.channel === 'style') && !request.redirected;
    if (!mayBeNamed || this.needs.engines.current.hostListing(request.url) === 'quiet') return interception;
    const isNamed = await tellFrame(interception, 'named-by-sheet', request.url, SHEET_MS);
    return isNamed ? { ...interception, request: { ...request, redirected: true } } : interception;
  }

  /** Nobody is left to answer for a page that has gone. */
  private async dropOrphans(arrivals: readonly Arrival[]): Promise<Arrival[]> {
    const alive = new Map<string | undefined, boolean>();
    for (const { tabId, documentId, topLevel } of arrivals.map(({ pageRequest }) => pageRequest)) {
      if (!alive.has(documentId))
        alive.set(documentId, topLevel || (await this.needs.tabs.isAlive(tabId, documentId)));
    }
    // Chromium reports the last images of a closing tab with no tab. Only a worker's fetch has none by right.
    const lostItsTab = ({ tabId, request }: PageRequest): boolean =>
      tabId < 0 && STREAMED.includes(request.channel);
    return arrivals.filter(
      ({ pageRequest }) => alive.get(pageRequest.documentId) && !lostItsTab(pageRequest),
    );
  }

  private async judge(all: readonly Arrival[]): Promise<void> {
    const { checkpoint, delivery, floor, approvalWindow, links, restorer } = this.needs;
    try {
      const arrivals = await this.dropOrphans(all);
      const [first] = arrivals;
      if (first) await restorer.restoreShown(first.pageRequest.site.origin, first.pageRequest.tabId);
      const outcomes = await checkpoint.run(
        arrivals.map(({ pageRequest }) => pageRequest),
        floor.holdsRequests,
      );
      for (const [index, outcome] of outcomes.entries()) {
        const { pageRequest, done } = arrivals[index] as Arrival;
        done(outcome.state === 'passed');
        if (!pageRequest.topLevel)
          delivery.tell({ ...pageRequest, documentId: pageRequest.askedBy }, outcome);
        else if (outcome.state === 'released')
          await delivery.resumeNavigation(pageRequest.tabId, outcome.url, pageRequest.pageKept);
        else if (outcome.state === 'refused') await floor.abandonNavigation(pageRequest.tabId, outcome.url);
        else if (outcome.key && !(await links.ask(outcome.key)))
          await approvalWindow.showOnce(outcome.key, true);
      }
    } catch (error) {
      console.error(error);
    } finally {
      for (const { done } of all) done(false);
    }
  }

  /** A service worker repeats a page's request with no tab and no type. The element that holds the URL has both. */
  private async findInTabs(interception: Interception): Promise<Interception> {
    const { site, request, firstUrl = request.url } = interception;
    const tabIds = await this.needs.tabs.showing(site.origin);
    const infos = await Promise.all(tabIds.map((tabId) => this.needs.tabs.info(tabId)));
    // Any of these tabs may be the one behind it.
    const found = {
      ...interception,
      frameId: 0,
      incognito: interception.incognito || infos.some((info) => info.incognito),
    };
    for (const tabId of tabIds) {
      const [held] = (await tellFrame({ tabId, frameId: 0 }, 'locate', [firstUrl])) ?? [];
      if (held) return { ...found, tabId, request: { ...request, channel: held[1] } };
    }
    return tabIds[0] === undefined ? interception : { ...found, tabId: tabIds[0] };
  }

  /**
   * Leaves out each URL that has since grown, and gives its item to the longer one. Two finished URLs can
   * also start alike, so only one that no element holds any more counts as unfinished.
   */
  private async dropUnfinished(settled: Arrival[], unsettled: Arrival[]): Promise<Arrival[]> {
    const { queue, conversations, stopped } = this.needs;
    const [first] = settled;
    if (!first) return [];
    const { tabId, site } = first.pageRequest;
    // On a page that has just loaded, the history may be on its way still.
    await tellFrame({ tabId, frameId: 0 }, 'catch-up', null);
    const shown = conversations.shownIn(site.origin, tabId).map(({ conversation }) => conversation);
    const queued = queue
      .requests()
      .filter(
        ({ item, resume }) => item.tabId === tabId && resume === 'element' && STREAMED.includes(item.channel),
      );
    const fresh = new Map(
      [...settled, ...unsettled].map(({ pageRequest }) => [pageRequest.request.url, pageRequest]),
    );
    const longer = longerForms([
      ...fresh.keys(),
      ...queued.map(({ request }) => request.url),
      ...shown.flatMap(({ answerRequests }) => answerRequests.map(({ url }) => url)),
    ]);
    for (const [url, grown] of longer) if (!fresh.has(grown)) longer.delete(url);
    if (longer.size === 0) return settled;

    const frameIds = new Set([...longer.values()].map((url) => fresh.get(url)?.frameId));
    const located = await Promise.all(
      [...frameIds].map((frameId) => tellFrame({ tabId, frameId }, 'locate', [...longer.keys()])),
    );
    const stillHeld = new Set(located.flatMap((found) => found ?? []).map(([url]) => withoutFragment(url)));
    const isUnfinished = (url: string): boolean => longer.has(url) && !stillHeld.has(withoutFragment(url));

    for (const url of [...longer.keys()].filter(isUnfinished))
      for (const conversation of shown) conversation.forgetJudged(url);
    for (const { request, item } of queued) {
      const successor = isUnfinished(request.url) ? fresh.get(longer.get(request.url) ?? '') : undefined;
      if (!successor) continue;
      stopped.unnote(tabId, item.host);
      if (successor.replaces) queue.withdraw(item.key);
      else successor.replaces = item.key;
    }
    return settled.filter(({ pageRequest, done }) => {
      if (!isUnfinished(pageRequest.request.url)) return true;
      const successor = fresh.get(longer.get(pageRequest.request.url) ?? '');
      if (successor && !successor.replaces) successor.replaces = pageRequest.replaces;
      else if (pageRequest.replaces) queue.withdraw(pageRequest.replaces);
      done(false);
      return false;
    });
  }
}
