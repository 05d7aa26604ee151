import browser from 'webextension-polyfill';
import type { FrameMessages } from '../../protocol/frame-messages';

export interface FrameAddress {
  tabId: number;
  /** Absent for every frame of the tab. */
  frameId?: number;
}

/** A page that is busy or frozen must not hold up the background. */
const PATIENCE_MS = 2_000;

/** Resolves with undefined when no content script answers in time. */
export function tellFrame<Type extends keyof FrameMessages>(
  { tabId, frameId }: FrameAddress,
  type: Type,
  payload: FrameMessages[Type]['payload'],
  patienceMs = PATIENCE_MS,
): Promise<FrameMessages[Type]['reply'] | undefined> {
  return new Promise((resolve) => {
    if (tabId < 0) return resolve(undefined);
    const timer = setTimeout(() => resolve(undefined), patienceMs);
    browser.tabs
      .sendMessage(tabId, { type, payload }, frameId === undefined || frameId < 0 ? {} : { frameId })
      .then(
        (reply) => resolve(reply as FrameMessages[Type]['reply']),
        () => resolve(undefined),
      )
      .finally(() => clearTimeout(timer));
  });
}
