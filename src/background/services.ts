import type { ActivityLog } from './activity/activity-log';
import type { Answers } from './asking/answers';
import type { ApprovalWindow } from './asking/approval-window';
import type { Checkpoint } from './asking/checkpoint';
import type { DecisionLog } from './asking/decision-log';
import type { Delivery } from './asking/delivery';
import type { StoppedHosts } from './asking/stopped-hosts';
import type { Verdicts } from './asking/verdicts';
import type { Waiting } from './asking/waiting';
import type { Conversations } from './conversations';
import type { EngineHost } from './engine-host';
import type { Floor } from './floor/floor';
import type { Trail } from './floor/trail';
import type { PageScripts } from './page-scripts';
import type { Pause } from './pause';
import type { Problems } from './problems';
import type { Router } from './router';
import type { FloorTest } from './self-test';
import type { Status } from './status';
import type { AnswerMemory } from './storage/answer-memory';
import type { SettingsStore } from './storage/settings-store';
import type { TabSites } from './tab-sites';

/** The parts of the background. Each takes the ones that it needs. */
export interface Services {
  /** Resolves once all stored state has been read. Message handlers wait for it already. */
  ready(): Promise<unknown>;
  /** Redraws the toolbar and tells the extension's pages to look again. */
  announce(): void;
  router: Router;
  problems: Problems;
  settings: SettingsStore;
  memory: AnswerMemory;
  engines: EngineHost;
  pause: Pause;
  tabs: TabSites;
  conversations: Conversations;
  activity: ActivityLog;
  log: DecisionLog;
  trail: Trail;
  floor: Floor;
  verdicts: Verdicts;
  delivery: Delivery;
  waiting: Waiting;
  stopped: StoppedHosts;
  checkpoint: Checkpoint;
  answers: Answers;
  approvalWindow: ApprovalWindow;
  scripts: PageScripts;
  floorTest: FloorTest;
  status: Status;
}
