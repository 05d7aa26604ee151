import * as v from 'valibot';
import browser from 'webextension-polyfill';
import type { Channel } from '../engine/request';
import { type Bridge, openBridge } from '../protocol/bridge';
import type { FromPage, ToPage } from '../protocol/bridge-messages';
import { ProposalSchema } from '../protocol/content-routes';
import type { Frame } from './frame';
import type { LastClick } from './guards/last-click';
import type { Proposals } from './guards/proposals';

/** Never `link`: only the content script sees real clicks. */
const PAGE_CHANNELS: readonly Channel[] = ['fetch', 'beacon', 'websocket', 'navigation'];
const MAX_OPEN = 2_000;

export interface PageLinkParts {
  frame: Frame;
  proposals: Proposals;
  lastClick: LastClick;
  onWorker(): Promise<void>;
  onTap(message: unknown): void;
}

/** Answers the wrappers in the page's world. */
export function linkToPage({ frame, proposals, lastClick, onWorker, onTap }: PageLinkParts): Bridge<ToPage> {
  const open = new Map<number, AbortController>();

  async function judge({ id, proposal, intent }: Extract<FromPage, { type: 'propose' }>): Promise<boolean> {
    if (!v.is(ProposalSchema, proposal) || !PAGE_CHANNELS.includes(proposal.channel) || open.size >= MAX_OPEN)
      return false;
    if (!frame.isProtected) return true;
    const controller = new AbortController();
    open.set(id, controller);
    const clicked = proposal.channel === 'navigation' && lastClick.use();
    const released = await proposals.ask(clicked ? { ...proposal, channel: 'link' } : proposal, {
      intent: intent === 'message' || (intent === 'new-tab' && clicked) ? intent : 'send',
      signal: controller.signal,
    });
    open.delete(id);
    return released;
  }

  /** The page's world trusts only its first message, which therefore has to be the configuration. */
  const reply = async (verdict: Extract<ToPage, { type: 'verdict' }>): Promise<void> => {
    await frame.configured;
    bridge.send(verdict);
  };

  const bridge = openBridge<FromPage | null, ToPage>('content', (message) => {
    // The extension has been updated or removed, and this script is left over.
    if (!browser.runtime?.id) return false;
    switch (message?.type) {
      case 'propose':
        void judge(message).then((released) => reply({ type: 'verdict', id: message.id, released }));
        break;
      case 'withdraw':
        open.get(message.id)?.abort();
        break;
      case 'worker':
        void onWorker().then(() => reply({ type: 'verdict', id: message.id, released: true }));
        break;
      case 'tap':
        onTap(message.message);
        break;
    }
    return true;
  });
  frame.onConfig(({ site }) => bridge.send({ type: 'config', site, webRtc: !site || site.allowWebRtc }));
  return bridge;
}
