import browser from 'webextension-polyfill';
import type { ConversationEvent } from '../policy/conversation/conversation-event';
import { messageOf } from '../policy/explain-issues';
import { call } from '../protocol/call';
import { hello, reportEvents, summariseAlerts } from '../protocol/content-routes';
import type { FrameMessages } from '../protocol/frame-messages';
import { type Following, followConversation } from './conversation/follow-conversation';
import { Journal } from './conversation/journal';
import { watchTyping } from './conversation/typing';
import { watchUploads } from './conversation/uploads';
import { StoppedElements } from './elements/stopped-elements';
import { Frame } from './frame';
import { guardForms } from './guards/form-guard';
import { LastClick } from './guards/last-click';
import { LastMessage } from './guards/last-message';
import { LinkConfirmation } from './guards/link-confirmation';
import { guardLinks } from './guards/link-guard';
import { LinkMarks } from './guards/link-marks';
import { NavigationGuard } from './guards/navigation-guard';
import { guardPreviews } from './guards/preview-guard';
import { Proposals } from './guards/proposals';
import { disbelieved, watchSameOriginPreviews } from './guards/same-origin-previews';
import { alertNotice } from './notices/alert-notice';
import { blockedCallNotice } from './notices/blocked-call-notice';
import { heldCallsNotice } from './notices/held-calls-notice';
import { Notices } from './notices/notices';
import { showRefusedLink } from './notices/refused-link-notice';
import { linkToPage } from './page-link';

const RETRY_MS = 1_000;
const MAX_EARLY_TAPS = 1_000;

type Handlers = {
  [Type in keyof FrameMessages]: (
    payload: FrameMessages[Type]['payload'],
  ) => FrameMessages[Type]['reply'] | Promise<FrameMessages[Type]['reply']>;
};

/** The content script observes, explains and retries. It enforces nothing: the floor does. */
export function startContent(): void {
  const world = globalThis as { isSluiceRunning?: () => boolean };
  if (world.isSluiceRunning?.()) return;
  world.isSluiceRunning = () => browser.runtime?.id !== undefined;

  const late = document.readyState !== 'loading';
  const frame = new Frame();
  const lastClick = new LastClick();
  const lastMessage = new LastMessage();
  const notices = new Notices();
  const showAlerts = alertNotice(notices);
  const callNotices = [heldCallsNotice(notices), blockedCallNotice(notices)];
  const showHeldCalls = (): Promise<unknown> => Promise.all(callNotices.map((refresh) => refresh()));
  const elements = new StoppedElements(frame, notices);
  const proposals = new Proposals(
    lastClick,
    lastMessage,
    (outcome) => elements.showProposal(outcome),
    (outcome) => showRefusedLink(notices, outcome),
  );
  const navigations = new NavigationGuard(frame, proposals, lastClick);
  guardPreviews(frame, proposals, navigations);
  guardLinks(frame, proposals, navigations);
  guardForms(frame, proposals, navigations);
  const confirmation = new LinkConfirmation(async (url) => {
    if (await proposals.ask({ url, channel: 'link' }, { intent: 'new-tab' }))
      window.open(url, '_blank', 'noopener');
  });

  const greet = async (hasWorker: boolean, loading = false): Promise<void> => {
    const config = await call(hello, { hasWorker, loading }).catch(() => undefined);
    if (config) frame.configure(config);
    else if (browser.runtime?.id) setTimeout(() => greet(hasWorker, loading), RETRY_MS);
  };
  let reported: Promise<unknown> | undefined;
  const journal = new Journal();
  const hasSameOriginPreview = watchSameOriginPreviews();
  const report = (all: ConversationEvent[]): void => {
    const events = hasSameOriginPreview() ? all.flatMap(disbelieved) : all;
    for (const event of events) journal.add(event);
    reported = call(reportEvents, { events }).catch(() => undefined);
  };
  let hadWebRtc = false;
  let following: Following | undefined;
  const earlyTaps: unknown[] = [];
  const page = linkToPage({
    ...{ frame, proposals, lastClick },
    onWorker: () => greet(true),
    onTap: (message) => {
      if (following) following.onTap(message);
      else if (earlyTaps.length < MAX_EARLY_TAPS) earlyTaps.push(message);
    },
  });
  frame.onConfig(({ site }) => {
    hadWebRtc ||= site?.allowWebRtc ?? true;
    if (site) following?.onSettings();
    if (following || !site || window !== top) return;
    following = followConversation({
      settings: () => frame.config ?? {},
      report,
      command: (command) => page.send({ type: 'tap-command', command }),
    });
    for (const message of earlyTaps.splice(0)) following.onTap(message);
    call(summariseAlerts, {}).then(showAlerts, () => undefined);
    void showHeldCalls();
  });
  watchTyping({
    typed: (text, field) => {
      lastMessage.note(text);
      if (following) following.onTyped(text, field);
      else if (frame.isProtected) report([{ type: 'typed', text }]);
    },
    sent: (text) => frame.isProtected && report([{ type: 'user', text, history: true }]),
  });
  const untilFilesRead = watchUploads({
    isOn: () => frame.config?.site !== undefined,
    reporter: () => following?.follower.fileReporter() ?? report,
    taken: () => reported,
  });

  const catchUp = async (): Promise<void> => {
    await frame.configured;
    await following?.catchUp();
    await untilFilesRead();
    await reported;
  };
  const marks = new LinkMarks({ frame, roots: () => elements.roots.all(), catchUp });

  const handlers: Handlers = {
    config: (config) => void frame.configure(config),
    outcomes: (outcomes) => void elements.apply(outcomes),
    answered: (outcome) => proposals.onAnswered(outcome),
    'confirm-link': (question) => {
      confirmation.show(question);
      return true;
    },
    'close-link': (id) => void confirmation.close(id),
    replay: (thread) => journal.replay(thread),
    recheck: () => {
      marks.forget();
      void elements.recheck(({ state }) => state === 'refused');
    },
    navigate: (url) => void navigations.go(url),
    'reload-frames': (url) => elements.reloadFrames(url),
    alerts: (summary) => void showAlerts(summary),
    'held-calls': () => void showHeldCalls(),
    'named-by-sheet': (url) => elements.sheets.vouchesFor(url),
    locate: (urls) => elements.locate(urls),
    probe: (url) => {
      document.createElement('img').src = url;
    },
    'catch-up': async () => void (await catchUp()),
    'await-quiet': async () => void (await proposals.untilQuiet()),
    report: () => ({
      ...(following?.follower.following() ?? { following: 'typed-only' }),
      sameOriginPreview: hasSameOriginPreview(),
      late: late || (hadWebRtc && !frame.config?.site?.allowWebRtc),
    }),
    'read-thread': async (thread) => {
      const isRead = await following?.follower.readThread(thread).catch(() => false);
      await reported;
      return isRead === true;
    },
    'stop-run': ({ thread }) =>
      following?.follower.stopRun(thread).then(() => null, messageOf) ?? 'This page is not followed.',
  };
  browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) => {
    const { type, payload } = (message ?? {}) as { type: keyof Handlers; payload: never };
    if (sender.id !== browser.runtime.id || !Object.hasOwn(handlers, type)) return undefined;
    return Promise.resolve(handlers[type](payload));
  });

  void greet(isBehindServiceWorker(), !late);
}

function isBehindServiceWorker(): boolean {
  try {
    return !!navigator.serviceWorker?.controller;
  } catch {
    // A sandboxed frame may not even ask.
    return false;
  }
}
