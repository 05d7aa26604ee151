import type * as v from 'valibot';
import { parseUrl } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import type { Attempt } from '../../policy/verdict/judge';
import {
  answerLink,
  findLeaks,
  hello,
  mayReload,
  openPopup,
  openReader,
  type ProposalSchema,
  propose,
  recheck,
  reloadFromParent,
  reportEvents,
  review,
  withdraw,
} from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';
import { openReaderPage } from '../conversations/reader-page';
import type { Services } from '../create-services';
import type { PageRequest } from '../queue/entries';
import { dropItemsOfGoneFrames } from '../queue/past-pages';
import { ReloadLimit } from '../requests/reload-limit';
import type { Sender } from '../router';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';

interface SendingFrame {
  site?: Site;
  tabId: number;
  frameId: number;
  incognito: boolean;
}

/** Who sent a message, by the browser's word and not the message's. */
async function frameOf(sender: Sender, tabs: TabSites): Promise<SendingFrame> {
  const { tab, frameId = 0, url, origin } = sender as Sender & { origin?: string };
  const tabId = tab?.id ?? -1;
  const site = await tabs.ofFrame(tabId, frameId, origin && origin !== 'null' ? origin : url);
  return { site, tabId, frameId, incognito: tab?.incognito ?? false };
}

export function registerContentRoutes(needs: Services): void {
  const { router, floor, conversations, checkpoint, queue, approvalWindow, links, restorer } = needs;

  router.on(hello, async ({ hasWorker, loading }, sender) => {
    const { site, tabId, frameId, incognito } = await frameOf(sender, needs.tabs);
    if (site && hasWorker) await floor.noteWorker(site, incognito);
    if (site && loading && frameId === 0)
      for (const { conversation } of conversations.shownIn(site.origin, tabId)) conversation.budget.replay();
    if (site && frameId !== 0) void dropItemsOfGoneFrames(needs, tabId);
    return needs.scripts.config(site);
  });

  const protectedFrameOf = async (sender: Sender): Promise<Required<SendingFrame>> => {
    const { site, ...frame } = await frameOf(sender, needs.tabs);
    if (!site) throw new Error('This frame is not part of a protected site.');
    await restorer.restoreShown(site.origin, frame.tabId);
    return { ...frame, site };
  };

  router.on(propose, async ({ proposal, intent, carriesMessage, precedesMessage }, sender) => {
    const pageRequest: PageRequest = {
      ...(await protectedFrameOf(sender)),
      carriesMessage,
      precedesMessage,
      request: attemptOf(proposal),
      resume: intent === 'new-tab' ? intent : 'page',
    };
    needs.pressed.note(pageRequest);
    if (intent === 'press') return checkpoint.press(pageRequest);
    if (intent === 'message') return checkpoint.message(pageRequest);
    return (await checkpoint.run([pageRequest]))[0] as Outcome;
  });

  router.on(findLeaks, async ({ urls }, sender) => {
    const frame = await protectedFrameOf(sender);
    return urls.flatMap((url): [string, string][] => {
      const reason = needs.verdicts.leakIn({ ...frame, request: { url, channel: 'link' }, resume: 'page' });
      return reason ? [[url, reason]] : [];
    });
  });

  router.on(withdraw, ({ key }, sender) => {
    const entry = queue.get(key);
    if (entry?.kind === 'request' && entry.resume === 'page' && entry.item.tabId === sender.tab?.id)
      queue.countWaiters(entry, -1);
  });

  router.on(review, async ({ key, byPerson }, sender) => {
    if (queue.get(key)?.item.tabId !== sender.tab?.id) return false;
    if (await links.ask(key)) return true;
    await (byPerson ? approvalWindow.show(key, true) : approvalWindow.showOnce(key, false));
    return true;
  });

  router.on(answerLink, ({ id, choice }, { tab, frameId }) =>
    links.answer(id, choice, { tabId: tab?.id ?? -1, frameId }),
  );

  router.on(openPopup, (_input, sender) => approvalWindow.showPopup(sender.tab?.id ?? -1));

  router.on(recheck, async ({ requests, reopen }, sender) => {
    const frame = await protectedFrameOf(sender);
    return checkpoint.run(
      requests.map(({ url, channel, firstUrl }) => ({
        ...frame,
        request: { url, channel, method: 'GET' },
        firstUrl,
        resume: 'element',
        again: reopen ? 'reopened' : 'rechecked',
      })),
    );
  });

  const reloads = new ReloadLimit();
  router.on(mayReload, ({ urls }, { tab, frameId }) => reloads.permits(`${tab?.id} ${frameId}`, urls));

  // Chromium does not list a `blob:` frame, so its parent may be any frame that is listed.
  router.on(reloadFromParent, async ({ url }, { tab }) => {
    const tabId = tab?.id ?? -1;
    const frameIds = [...(await needs.tabs.info(tabId)).frames.keys()];
    const replies = await Promise.all(
      frameIds.map((frameId) => tellFrame({ tabId, frameId }, 'reload-frames', url)),
    );
    return replies.some(Boolean);
  });

  router.on(openReader, openReaderPage);

  router.on(reportEvents, async ({ events }, sender) => {
    const site = needs.settings.site(parseUrl(sender.url ?? '')?.origin);
    if (!site || sender.tab?.id === undefined) throw new Error('This frame is not a protected site.');
    // A frame inside the chat may be the model's own work, so it can add private text but never a source.
    const believed = events.filter(
      (event) =>
        sender.frameId === 0 || ['typed', 'user', 'private', 'unread-file', 'read-file'].includes(event.type),
    );
    // What was lost comes first, since a URL's source has to be known before the model repeats it.
    await restorer.restoreShown(site.origin, sender.tab.id);
    conversations.record(site.origin, sender.tab.id, believed);
  });
}

function attemptOf({ url, channel, method, headers, body }: v.InferOutput<typeof ProposalSchema>): Attempt {
  return {
    // The floor matches the exact text, as the browser writes it.
    url: parseUrl(url)?.href ?? url,
    channel,
    method: method.toUpperCase(),
    headers: headers && Object.keys(headers).length > 0 ? headers : undefined,
    body: body && {
      type: body.type,
      truncated: body.truncated,
      data: Uint8Array.from(body.bytes, (character) => character.charCodeAt(0)),
    },
  };
}
