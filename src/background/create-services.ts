import browser from 'webextension-polyfill';
import { originOf } from '../policy/address';
import { plainDecision } from '../policy/verdict/decision';
import { CHANGED } from '../protocol/call';
import { ActivityLog } from './activity/activity-log';
import { DecisionLog } from './activity/decision-log';
import { ApprovalService } from './approvals/approval-service';
import { ApprovalWindow } from './approvals/approval-window';
import { LinkConfirmations } from './approvals/link-confirmations';
import { Conversations } from './conversations/conversations';
import { Restorer } from './conversations/restorer';
import type { Floor, FloorHost } from './floor/floor';
import { RedirectTracker } from './floor/redirect-tracker';
import { LeftRuns } from './gate/left-runs';
import { PressedLinks } from './interception/pressed-links';
import { StoppedRequests } from './interception/stopped-requests';
import { AllowedTools } from './memory/allowed-tools';
import { AnswerMemory } from './memory/answer-memory';
import { StopMemory } from './memory/stop-memory';
import { StoppedHosts } from './memory/stopped-hosts';
import { Problems } from './problems';
import { PendingQueue } from './queue/pending-queue';
import { Checkpoint } from './requests/checkpoint';
import { Delivery } from './requests/delivery';
import { Verdicts } from './requests/verdicts';
import { Router } from './router';
import { EngineHost } from './settings/engine-host';
import { Pause } from './settings/pause';
import { SettingsStore } from './settings/settings-store';
import { ChatHints } from './status/chat-hints';
import { FloorTest } from './status/self-test';
import { Status } from './status/status';
import { Toolbar } from './status/toolbar';
import { PageScripts } from './tabs/page-scripts';
import { TabSites } from './tabs/tab-sites';
import { throttle } from './throttle';

/** The parts of the background. Only the wiring and the routes see them all: a part declares those that it needs. */
export interface Services {
  /** Resolves once all stored state has been read. Message handlers wait for it already. */
  ready(): Promise<unknown>;
  /** Redraws the toolbar and tells the extension's pages to look again. */
  announce(): void;
  router: Router;
  problems: Problems;
  settings: SettingsStore;
  memory: AnswerMemory;
  stops: StopMemory;
  allowedTools: AllowedTools;
  engines: EngineHost;
  pause: Pause;
  tabs: TabSites;
  conversations: Conversations;
  restorer: Restorer;
  activity: ActivityLog;
  log: DecisionLog;
  redirects: RedirectTracker;
  floor: Floor;
  verdicts: Verdicts;
  delivery: Delivery;
  queue: PendingQueue;
  stopped: StoppedHosts;
  checkpoint: Checkpoint;
  approvals: ApprovalService;
  approvalWindow: ApprovalWindow;
  links: LinkConfirmations;
  pressed: PressedLinks;
  leftRuns: LeftRuns;
  scripts: PageScripts;
  floorTest: FloorTest;
  status: Status;
  hints: ChatHints;
}

/** Synchronous, since only a listener that is added in the first turn can wake a stopped background. */
export function createServices(createFloor: (host: FloorHost) => Floor): Services {
  const ready = (): Promise<unknown> => loaded;
  const problems = new Problems();
  const settings = new SettingsStore(problems);
  const memory = new AnswerMemory();
  const stops = new StopMemory();
  const allowedTools = new AllowedTools();
  const engines = new EngineHost(settings, problems);
  const pause = new Pause();
  const tabs = new TabSites(settings);
  const conversations = new Conversations(engines);
  const activity = new ActivityLog();
  const log = new DecisionLog(activity, engines);
  const redirects = new RedirectTracker();
  const stopped = new StoppedHosts();
  const base = {
    ready,
    problems,
    settings,
    memory,
    stops,
    allowedTools,
    engines,
    pause,
    tabs,
    conversations,
    restorer: new Restorer(conversations),
    activity,
    log,
    redirects,
    stopped,
  };
  const floorTest = new FloorTest(base);
  const floor = createFloor({
    ...base,
    ready: () => Promise.all([settings.ready, pause.ready]),
    isPaused: () => pause.until !== undefined,
    intercept: async (interception) => {
      await loaded;
      return !floorTest.catches(interception) && stoppedRequests.intercept(interception);
    },
    hasNewEvidence: (...args) => loaded.then(() => checkpoint.hasNewEvidence(...args)),
    passedInPause: async (interception) => {
      await loaded;
      const followed = conversations.current(interception.site.origin, interception.tabId);
      checkpoint.record(interception, plainDecision('allow', 'paused'), followed);
    },
    shielded: async ({ url, channel, initiator, incognito }) => {
      await loaded;
      const destination = (): string => engines.current.redactUrl(url);
      const site = originOf(initiator) ?? 'unknown';
      log.record({ ...plainDecision('block', 'shield'), site, channel, incognito, destination });
    },
  });
  const verdicts = new Verdicts(base);
  const delivery = new Delivery({ ...base, floor, verdicts });
  const queue = new PendingQueue({ ...base, delivery });
  const checkpoint = new Checkpoint({ ...base, queue, verdicts, delivery });
  const approvals = new ApprovalService({ ...base, queue, verdicts });
  const approvalWindow = new ApprovalWindow({ ...base, queue, approvals });
  const parts = {
    ...base,
    queue,
    floor,
    floorTest,
    verdicts,
    delivery,
    checkpoint,
    approvals,
    approvalWindow,
    links: new LinkConfirmations({ ...base, queue, approvals, approvalWindow }),
    pressed: new PressedLinks(),
    leftRuns: new LeftRuns(base),
    hints: new ChatHints(settings),
  };
  const stoppedRequests = new StoppedRequests(parts);
  const status = new Status(parts);
  const toolbar = new Toolbar({ ...parts, status });
  // It rejects when none of the extension's pages is open.
  const broadcast = throttle(() => browser.runtime.sendMessage(CHANGED).catch(() => undefined), 200);
  const loaded = Promise.all(
    [settings, memory, stops, allowedTools, engines, pause, conversations, queue, stopped, approvals].map(
      (part) => part.ready,
    ),
  );
  return {
    ...parts,
    status,
    router: new Router(ready),
    scripts: new PageScripts(base, !floor.holdsRequests),
    announce: () => {
      toolbar.update();
      broadcast();
    },
  };
}
