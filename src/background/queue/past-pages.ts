import browser from 'webextension-polyfill';
import { withoutFragment } from '../../policy/address';
import type { Floor } from '../floor/floor';
import type { StoppedHosts } from '../memory/stopped-hosts';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';
import type { PendingQueue } from './pending-queue';

interface Needs {
  ready(): Promise<unknown>;
  queue: PendingQueue;
  stopped: StoppedHosts;
  tabs: TabSites;
  floor: Floor;
}

/** Time for an app to replace the chat after its address has changed. */
const RENDER_MS = 1_000;

/** Takes out of the queue what a tab no longer shows. Nothing is released by that. */
export function dropItemsOfPastPages({ ready, queue, stopped, tabs, floor }: Needs): void {
  const leavePage = async (tabId: number, closed: boolean): Promise<void> => {
    const leftAt = Date.now();
    await ready();
    for (const { item } of queue.requests()) {
      const outdated = item.tabId === tabId && (closed || item.changedAt <= leftAt);
      if (outdated) queue.withdraw(item.key);
    }
    queue.resetOverflow((each) => each === tabId);
    stopped.clear(tabId);
  };

  /** An app that shows another chat without loading a page. */
  const leaveView = async (tabId: number): Promise<void> => {
    const leftAt = Date.now();
    await ready();
    const images = queue.requests().filter(({ item, resume }) => {
      const isImage = resume === 'element' && item.channel === 'image';
      return isImage && item.tabId === tabId && item.frameId === 0 && item.changedAt <= leftAt;
    });
    if (images.length === 0) return;
    await new Promise((resolve) => setTimeout(resolve, RENDER_MS));
    const urls = images.map(({ firstUrl, request }) => withoutFragment(firstUrl ?? request.url));
    const located = await tellFrame({ tabId, frameId: 0 }, 'locate', urls);
    if (!located) return;
    const shown = new Set(located.map(([url]) => url));
    for (const [index, { item }] of images.entries())
      if (!shown.has(urls[index] ?? '')) queue.withdraw(item.key);
  };

  browser.tabs.onRemoved.addListener((tabId) => leavePage(tabId, true));
  browser.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId === 0 && url !== 'about:blank') void leavePage(tabId, false);
  });

  const onNewAddress = ({ tabId, frameId }: { tabId: number; frameId: number }): void => {
    if (frameId !== 0) return;
    void leaveView(tabId);
    setTimeout(() => dropItemsOfGoneFrames({ queue, tabs }, tabId), RENDER_MS);
  };
  const { onHistoryStateUpdated } = browser.webNavigation;
  onHistoryStateUpdated.addListener(onNewAddress);
  // A floor that holds requests is awake for every page anyway, and Firefox wakes for no listener that is added later.
  if (floor.holdsRequests) return;
  // Apps on any site change their address all the time, and each change would wake the background.
  const listenIfNeeded = async (): Promise<void> => {
    await ready();
    if (queue.requests().length === 0) onHistoryStateUpdated.removeListener(onNewAddress);
    else if (!onHistoryStateUpdated.hasListener(onNewAddress))
      onHistoryStateUpdated.addListener(onNewAddress);
  };
  queue.changed.add(listenIfNeeded);
  listenIfNeeded().catch(console.error);
}

/** An app makes a new frame each time that it shows a preview. */
export async function dropItemsOfGoneFrames(
  { queue, tabs }: { queue: PendingQueue; tabs: TabSites },
  tabId: number,
): Promise<void> {
  const inFrames = queue.items().filter((item) => item.tabId === tabId && (item.frameId ?? 0) > 0);
  for (const frameId of new Set(inFrames.map((item) => item.frameId ?? 0))) {
    // Chromium does not list a `blob:` frame, but its content script answers.
    if (
      (await tabs.info(tabId, true)).frames.has(frameId) ||
      (await tellFrame({ tabId, frameId }, 'report', null))
    )
      continue;
    for (const item of inFrames) if (item.frameId === frameId) queue.withdraw(item.key);
  }
}
