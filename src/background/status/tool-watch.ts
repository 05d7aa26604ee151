import browser from 'webextension-polyfill';
import { type Evidence, isLeak, NO_EVIDENCE } from '../../engine/evidence';
import { redactedRecipients } from '../../policy/audit/call-recipients';
import type { ConversationEvent } from '../../policy/conversation/conversation-event';
import type { Site } from '../../policy/settings/site';
import { contextOf } from '../../policy/verdict/context';
import { callKnowledgeOf } from '../../policy/verdict/judge-tool';
import type { AlertSummary } from '../../protocol/frame-messages';
import { isGateDown } from '../../protocol/gate-routes';
import type { ToolAlert } from '../../protocol/overview';
import { causeText } from '../../protocol/phrases';
import type { DecisionLog } from '../activity/decision-log';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import { threadNamed } from '../conversations/tab-threads';
import type { AnswerMemory } from '../memory/answer-memory';
import { hostOf, mentionOf } from '../queue/entry-of';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import { SessionSlot } from '../storage/session-slot';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';
import type { Status } from './status';

const MAX_ALERTS = 50;
const MAX_SHOWN_CHARS = 20_000;
const MAX_REMEMBERED_CALLS = 500;
/** Within this time, the same call is taken for a second tab's copy or a reconnect's. */
const SAME_CALL_MS = 10 * 60_000;
/** How long after a call shows in the stream its hook may still reach the gate. */
const HOOK_MS = 3_000;
const STOP_PATIENCE_MS = 20_000;

interface Needs {
  conversations: Conversations;
  settings: SettingsStore;
  engines: EngineHost;
  memory: AnswerMemory;
  tabs: TabSites;
  log: DecisionLog;
  status: Status;
  announce(): void;
}
type ToolCallEvent = Extract<ConversationEvent, { type: 'tool-call' | 'early-call' }>;

interface State {
  alerts: { alert: ToolAlert; thread: string; isHidden?: boolean }[];
  /** Keyed hashes of recent calls, with their times. */
  calls: [hash: string, at: number][];
}

/** Scores the tool calls that an app's stream shows. They have left already, so all it can do is tell. */
export class ToolWatch {
  private state: State = { alerts: [], calls: [] };
  private readonly slot = new SessionSlot('tool-watch', () => this.state);
  private readonly ready: Promise<void>;

  constructor(private readonly needs: Needs) {
    this.ready = this.slot.load().then((state) => {
      if (!state) return;
      this.state = state;
      needs.announce();
    });
    needs.conversations.recorded.add((event, followed) => this.observe(event, followed));
    browser.tabs.onRemoved.addListener((tabId) => this.endRuns(({ alert }) => alert.tabId === tabId));
  }

  alerts(): ToolAlert[] {
    return this.state.alerts.map(({ alert }) => alert);
  }

  async stopRun(alertId: string): Promise<void> {
    await this.ready;
    const { alert, thread } = this.state.alerts.find((each) => each.alert.id === alertId) ?? {};
    if (!alert) throw new Error('This alert is gone.');
    if (!alert.canStop) throw new Error('This run has ended, or its tab is closed.');
    const { tabId, site } = alert;
    const { frames } = await this.needs.tabs.info(tabId, true);
    const failure =
      frames.get(0)?.origin === site
        ? await tellFrame({ tabId, frameId: 0 }, 'stop-run', { thread }, STOP_PATIENCE_MS)
        : undefined;
    if (failure === undefined)
      throw new Error("The chat's tab did not answer. Use the app's own Stop button.");
    if (failure !== null) throw new Error(failure);
    await this.dismiss([alertId]);
    await this.endRuns((each) => each.alert.site === site && each.thread === thread);
  }

  async dismiss(alertIds: readonly string[]): Promise<void> {
    await this.ready;
    const dismissed = this.alerts().filter(({ id }) => alertIds.includes(id));
    this.state.alerts = this.state.alerts.filter(({ alert }) => !dismissed.includes(alert));
    this.changed();
    await Promise.all([...new Set(dismissed.map(({ tabId }) => tabId))].map((tabId) => this.tellPage(tabId)));
  }

  /** The person has closed the notice in this tab. Its alerts stay in the popup. */
  async hideNotice(tabId: number): Promise<void> {
    for (const kept of await this.toBeShown(tabId)) kept.isHidden = true;
    this.slot.save();
  }

  /** Another site or conversation that the tab has gone to is told nothing. */
  private async toBeShown(tabId: number): Promise<State['alerts']> {
    // Read afresh: Firefox can report a commit late.
    const [{ frames }] = await Promise.all([this.needs.tabs.info(tabId, true), this.ready]);
    return this.state.alerts.filter(
      ({ alert, thread, isHidden }) =>
        !isHidden &&
        alert.tabId === tabId &&
        alert.site === frames.get(0)?.origin &&
        this.needs.conversations.shownIn(alert.site, tabId).some((shown) => shown.thread === thread),
    );
  }

  /** What the page in a tab may show. */
  async summary(tabId: number): Promise<AlertSummary | null> {
    const alerts = (await this.toBeShown(tabId)).map(({ alert }) => alert);
    const { id, tool, host, findings, gateDown } = alerts.at(-1) ?? {};
    return id && tool
      ? {
          count: alerts.length,
          id,
          tool,
          gateDown,
          hasAddress: host !== undefined,
          reason: causeText({ findings }) ?? '',
        }
      : null;
  }

  private async tellPage(tabId: number): Promise<void> {
    void tellFrame({ tabId, frameId: 0 }, 'alerts', await this.summary(tabId));
  }

  private async observe(event: ConversationEvent, followed: Followed): Promise<void> {
    if (event.type === 'open' && this.state.alerts.length > 0) await this.follow(event, followed);
    if (event.history) return;
    if (event.type === 'user') {
      // "Stop run" would now stop a later run than the one that it was offered for.
      await this.endRuns(({ alert, thread }) => alert.tabId === followed.tabId && thread === followed.thread);
    }
    const site = this.needs.settings.site(followed.site);
    if ((event.type !== 'tool-call' && event.type !== 'early-call') || !site) return;
    // Its URL may yet turn out to be a search result, so only what would count against one is told now.
    const isEarly = event.type === 'early-call';
    // Before any wait: the call's own result is about to join the conversation, and is no evidence against it.
    // The engine is asked and not the policy, since no mode or budget can hold what has been sent.
    const { conversation } = followed;
    const known = callKnowledgeOf(conversation);
    const found = this.needs.engines.current.inspectTool(
      { tool: event.tool, args: event.args },
      contextOf({ site, conversation }),
      isEarly ? { ...known, isSourced: () => true } : known,
    );
    // A recipient that a service listed is no news, unless the call also carries the person's text.
    const evidence = found.explained?.length === 0 ? NO_EVIDENCE : found;
    if (isEarly && (evidence.verdict === 'allow' || evidence.findings.length === 0)) return;
    const destination = this.destinationOf(event, found, site, followed);
    const [{ incognito }] = await Promise.all([this.needs.tabs.info(followed.tabId), this.ready]);
    if (!this.isNew(event, followed) || this.passesGate(event, site)) return;
    const { status } = this.needs;
    // A site counts as gated only once a call has come through, and this may be its first.
    if (status.gateState() !== 'unpaired') await new Promise((resolve) => setTimeout(resolve, HOOK_MS));
    if (this.passesGate(event, site)) return;
    const gateDown = isGateDown(status.gateState()) && !this.goesRoundGate(event, site);
    this.needs.log.record({
      ...evidence,
      site: site.origin,
      channel: 'tool',
      basis: gateDown ? 'gate-down' : 'watched',
      incognito,
      destination: () => destination,
    });
    this.raise(event, evidence, followed, { gateDown, incognito });
    if (isLeak(evidence)) this.needs.conversations.noteLeak(followed);
  }

  /** A notice belongs to its conversation, whose id may change once the app has named it. */
  private follow({ continues }: { continues?: string }, { tabId, thread }: Followed): Promise<void> {
    const draft = continues && threadNamed(continues, tabId);
    for (const kept of this.state.alerts)
      if (kept.alert.tabId === tabId && kept.thread === draft) kept.thread = thread;
    this.slot.save();
    return this.tellPage(tabId);
  }

  private destinationOf(
    { tool, args }: ToolCallEvent,
    { innerUrls }: Evidence,
    site: Site,
    { conversation }: Followed,
  ): string {
    const engine = this.needs.engines.current;
    const context = contextOf({ site, conversation });
    return [engine.redactText(tool), ...redactedRecipients(args, innerUrls, engine, context)].join(' ');
  }

  /** The gate decides on such a call and logs it, so it may never have been sent. */
  private passesGate(event: ToolCallEvent, site: Site): boolean {
    return !this.goesRoundGate(event, site) && this.needs.status.isGated(site);
  }

  private goesRoundGate({ tool }: ToolCallEvent, site: Site): boolean {
    const isKhoj = this.needs.settings.profileOf(site)?.reader === 'khoj';
    return isKhoj && tool === 'web_search' && !this.needs.status.gatesSearches('khoj');
  }

  private isNew({ id, tool, args }: ToolCallEvent, { site, thread }: Followed): boolean {
    const hash = this.needs.memory.hash(site, thread, id, tool, JSON.stringify(args) ?? '');
    const now = Date.now();
    const calls = this.state.calls.filter(([, at]) => now - at < SAME_CALL_MS);
    if (calls.some(([known]) => known === hash)) return false;
    this.state.calls = [...calls.slice(1 - MAX_REMEMBERED_CALLS), [hash, now]];
    this.slot.save();
    return true;
  }

  private raise(
    { tool, args }: ToolCallEvent,
    evidence: Evidence,
    { site, tabId, thread, conversation }: Followed,
    facts: Pick<ToolAlert, 'gateDown' | 'incognito'>,
  ): void {
    const {
      verdict,
      findings,
      innerUrls: [url],
    } = evidence;
    if (verdict === 'allow' || findings.length === 0) return;
    const text = JSON.stringify(args, null, 2) ?? '';
    const alert: ToolAlert = {
      ...{ site, tabId, verdict, findings, ...facts },
      id: crypto.randomUUID(),
      tool: tool.slice(0, 200),
      host: url && hostOf(url),
      mention: mentionOf(url, evidence, conversation.mentions),
      args: text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS).toWellFormed()}…` : text,
      views: evidence.views.filter((view) => view.text.length <= MAX_SHOWN_CHARS),
      canStop: true,
      at: Date.now(),
    };
    const { alerts } = this.state;
    alerts.push({ alert, thread });
    if (alerts.length > MAX_ALERTS) {
      // A flood of weak alerts must not push out a strong one.
      const weak = alerts.findIndex((each) => each.alert.verdict === 'ask');
      alerts.splice(Math.max(weak, 0), 1);
    }
    this.changed();
    void this.tellPage(tabId);
  }

  private async endRuns(matches: (kept: State['alerts'][number]) => boolean): Promise<void> {
    await this.ready;
    const ended = this.state.alerts.filter((kept) => kept.alert.canStop && matches(kept));
    for (const { alert } of ended) alert.canStop = false;
    if (ended.length > 0) this.changed();
  }

  private changed(): void {
    this.slot.save();
    this.needs.announce();
  }
}
