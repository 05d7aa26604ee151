import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { SeenSummary } from '../../policy/conversation/seen';
import type { Profile } from '../../policy/settings/profile';
import { declaredKind, type Site } from '../../policy/settings/site';
import { type GateStatus, isGateDown } from '../../protocol/gate-routes';
import type { Gap, Overview, TabStatus, ToolAlert } from '../../protocol/overview';
import type { ApprovalService } from '../approvals/approval-service';
import type { Conversations } from '../conversations/conversations';
import type { Restorer } from '../conversations/restorer';
import type { Floor } from '../floor/floor';
import type { AllowedTools } from '../memory/allowed-tools';
import type { StoppedHosts } from '../memory/stopped-hosts';
import type { Problems } from '../problems';
import type { PendingQueue } from '../queue/pending-queue';
import type { Pause } from '../settings/pause';
import { predictionState } from '../settings/prediction';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';

const REPORT_PATIENCE_MS = 500;

interface Needs {
  settings: SettingsStore;
  problems: Problems;
  queue: PendingQueue;
  approvals: ApprovalService;
  pause: Pause;
  tabs: TabSites;
  floor: Floor;
  conversations: Conversations;
  restorer: Restorer;
  stopped: StoppedHosts;
  allowedTools: AllowedTools;
}

/** What the popup shows. It claims nothing that it has not just checked. */
export class Status {
  /** Set by the part that watches server-side tool calls. */
  alerts: () => ToolAlert[] = () => [];
  /** Set by the link to the gate. */
  isGated: (site: Site) => boolean = () => false;
  gatesSearches: (app: string) => boolean = () => false;
  gateState: () => GateStatus['state'] = () => 'unpaired';

  constructor(private readonly needs: Needs) {}

  async overview(tabId: number | undefined): Promise<Overview> {
    const { settings, problems, queue, approvals, pause } = this.needs;
    const prediction = await predictionState(settings.effective);
    const tab = tabId === undefined ? undefined : await this.ofTab(tabId, prediction);
    const { sites, lockdown, restrictions, movedToStandard } = settings.effective;
    return {
      ...{ sites, lockdown, restrictions, movedToStandard, prediction, tab },
      problems: problems.list(),
      items: queue.items(),
      overflow: queue.overflow(),
      alerts: this.alerts(),
      recent: approvals.recent,
      allowedTools: this.needs.allowedTools.list,
      gate: this.gateState(),
      pausedUntil: pause.until,
    };
  }

  private async ofTab(tabId: number, prediction: Overview['prediction']): Promise<TabStatus> {
    const { tabs, settings, floor, conversations, stopped } = this.needs;
    const origin = originOf((await browser.tabs.get(tabId).catch(() => undefined))?.url);
    const found = await tabs.ofTab(tabId);
    const status: TabStatus = {
      ...{ tabId, origin, gaps: [], stopped: [] },
      conversation: 'typed-only',
      conversationOverflowed: false,
      unseen: [],
      serverTools: 'invisible',
    };
    if (!found) return status;
    const { site, frameId } = found;
    const report = await tellFrame({ tabId, frameId }, 'report', null, REPORT_PATIENCE_MS);
    const gaps: (Gap | false)[] = [
      prediction === 'kept' && 'prediction-kept',
      prediction === 'controlled' && 'prediction-controlled',
      site.allowWebRtc ? 'webrtc' : 'frame-webrtc',
      !!report?.sameOriginPreview && 'same-origin-preview',
      (report?.late ?? true) && 'needs-reload',
      !(await browser.extension.isAllowedIncognitoAccess()) && 'private-windows',
      ...floor.gaps(site, frameId !== 0),
    ];
    const profile = settings.profileOf(site);
    await this.needs.restorer.restoreShown(site.origin, tabId);
    const followed = conversations.current(site.origin, tabId);
    const { conversation } = followed;
    const watched = report?.following === 'stream' || report?.following === 'not-begun';
    const ungated = watched ? (isGateDown(this.gateState()) ? 'gate-down' : 'watched') : 'invisible';
    return {
      ...status,
      site,
      appName: profile?.name,
      conversation: report?.following ?? 'typed-only',
      format: report?.format,
      seen: withoutDeclared(conversations.seenIn(followed), profile),
      conversationOverflowed: conversation.overflowed,
      unseen: [...(profile?.unseen ?? []), ...(conversation.startMissing ? (['start'] as const) : [])],
      serverTools: this.isGated(site) ? 'gated' : ungated,
      gaps: gaps.filter((gap) => gap !== false),
      stopped: stopped.list(tabId),
    };
  }
}

/** A tool that the profile has come to declare is no longer unknown. */
function withoutDeclared(
  seen: SeenSummary | undefined,
  profile: Profile | undefined,
): SeenSummary | undefined {
  return seen && { ...seen, tools: seen.tools.filter(({ name }) => !declaredKind(profile?.tools, name)) };
}
