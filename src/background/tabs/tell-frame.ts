import browser from 'webextension-polyfill';
import type { FrameMessages } from '../../protocol/frame-messages';

export interface FrameAddress {
  tabId: number;
  /** Absent for every frame of the tab. */
  frameId?: number;
  /** Only the document with this id. */
  documentId?: string;
}

/** A page that is busy or frozen must not hold up the background. */
const PATIENCE_MS = 2_000;

/** Rejects when no content script listens. */
export async function sendToFrame<Type extends keyof FrameMessages>(
  { tabId, frameId = -1, documentId }: FrameAddress,
  type: Type,
  payload: FrameMessages[Type]['payload'],
): Promise<FrameMessages[Type]['reply']> {
  const target = { ...(frameId >= 0 && { frameId }), ...(documentId && { documentId }) };
  return browser.tabs.sendMessage(tabId, { type, payload }, target);
}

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
    sendToFrame({ tabId, frameId }, type, payload)
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}
