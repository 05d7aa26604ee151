import browser from 'webextension-polyfill';
import { ANSWER_RULES, type Answer, checkAnswer, scopeFor } from '../../policy/approvals/answers';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { type Grant, withGrants } from '../../policy/settings/grant';
import { changeDependencies } from '../../policy/settings/settings';
import { type Dependency, sameDependency, withDependencies } from '../../policy/settings/site';
import type { CallScope } from '../../policy/tools/call-scope';
import type { Basis } from '../../policy/verdict/decision';
import type { RecentAnswer } from '../../protocol/overview';
import type { ActivityLog } from '../activity/activity-log';
import type { Conversations } from '../conversations/conversations';
import { serverDependencies } from '../requests/chat-server';
import type { StoppedHosts } from '../requests/stopped-hosts';
import type { Verdicts } from '../requests/verdicts';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import { updateOrRevert } from '../settings/update-floor';
import { Signal } from '../signal';
import type { Problems } from '../status/problems';
import { SessionSlot } from '../storage/session-slot';
import type { AllowedTools } from './allowed-tools';
import { grantsFor, memoriesFor, undoIdOf } from './answer-effects';
import type { AnswerMemory } from './answer-memory';
import type { Entry } from './entries';
import { hostOf } from './entry-of';
import type { PendingQueue } from './pending-queue';
import type { StopMemory } from './stop-memory';

const ALARM = 'held-requests';
const MAX_RECENT = 10;

interface Needs {
  settings: SettingsStore;
  memory: AnswerMemory;
  stops: StopMemory;
  verdicts: Verdicts;
  queue: PendingQueue;
  stopped: StoppedHosts;
  conversations: Conversations;
  activity: ActivityLog;
  allowedTools: AllowedTools;
  engines: EngineHost;
  problems: Problems;
}

/** Carries out the person's answers, takes them back, and denies what runs out of time. */
export class ApprovalService {
  recent: RecentAnswer[] = [];
  /** With the hashes under which an answer was remembered. */
  readonly remembered = new Signal<[hashes: ReadonlySet<string>]>();
  /** A tool has been allowed for a conversation, which may cover other calls that wait. */
  readonly toolAllowed = new Signal();
  readonly undone = new Signal();
  private readonly slot = new SessionSlot('recent-answers', () => this.recent);
  readonly ready: Promise<void> = this.slot.load().then((recent) => {
    this.recent = recent ?? [];
  });
  private deadline = Number.POSITIVE_INFINITY;

  constructor(private readonly needs: Needs) {
    needs.queue.changed.add(() => this.watchDeadlines());
    browser.alarms.onAlarm.addListener(({ name }) => {
      if (name === ALARM) void needs.queue.ready.then(() => this.expire());
    });
  }

  async answer(ids: readonly string[], answer: Answer): Promise<void> {
    const { queue, memory } = this.needs;
    const entries = this.check(ids, answer);
    const { item } = entries[0] as Entry;
    const { site, host, channel, server } = item;
    const { verdict, grants: granted } = ANSWER_RULES[answer];
    const undoId = crypto.randomUUID();
    const grants = entries.flatMap((entry) => grantsFor(entry, answer, undoId, memory));
    const dependencies = granted === 'origins' && server ? serverDependencies(server) : [];
    const memories = entries.map((entry) => memoriesFor(entry, answer, undoId, this.needs));
    const canUndo = grants.length + dependencies.length > 0 || memories.flat().length > 0;
    const isScoped = granted === 'scope';
    await queue.claim(entries, async () => {
      if (grants.some((grant) => grant.pathHash)) await memory.save();
      if (isScoped) this.allowTool(item, answer, undoId);
      else if (canUndo) {
        const isServer = dependencies.length > 0;
        await this.allow(
          { undoId, site, host, channel, answer: answer as RecentAnswer['answer'], isServer, at: Date.now() },
          grants,
          dependencies,
        );
      }
      await Promise.all(
        entries.map(async (entry, index) => {
          // The page may send it at once, and its redirect has to find the answer.
          for (const kept of memories[index] ?? []) memory.remember(...kept, entry.item.incognito);
          await this.close(entry, verdict, 'person', canUndo ? undoId : undefined);
        }),
      );
    });
    await this.remembered.emit(
      new Set(memories.flat().flatMap(([hash, kept]) => (kept.singleUse ? [] : hash))),
    );
    if (isScoped) await this.toolAllowed.emit();
  }

  /** Stores what an answer allows from now on, and lists the answer so that it can be undone. */
  async allow(answer: RecentAnswer, grants: readonly Grant[], wanted: readonly Dependency[]): Promise<void> {
    const { settings } = this.needs;
    const known = settings.stored.sites.find(({ origin }) => origin === answer.site)?.dependencies ?? [];
    const dependencies = withDependencies(known, wanted).slice(known.length);
    if (grants.length + dependencies.length > 0) {
      await updateOrRevert(this.needs, (stored) => ({
        ...changeDependencies(stored, answer.site, (own) => withDependencies(own, dependencies)),
        grants: withGrants(stored.grants, grants),
      }));
    }
    this.recent = [{ ...answer, dependencies }, ...this.recent].slice(0, MAX_RECENT);
    this.slot.save();
  }

  /** Forgets the answer, with the grants and dependencies that it made. What has left cannot be called back. */
  async undo(undoId: string): Promise<void> {
    const { settings, memory, activity, allowedTools } = this.needs;
    const listed = this.recent.find((each) => each.undoId === undoId);
    const { site = '', dependencies = [] } = listed ?? {};
    const isKept = (dependency: Dependency): boolean =>
      !dependencies.some((each) => sameDependency(each, dependency));
    const granted = settings.stored.grants.some((grant) => undoIdOf(grant) === undoId);
    const forgot = memory.forget((answer) => answer.undoId === undoId);
    const [revoked] = allowedTools.remove((each) => each.undoId === undoId);
    if (revoked) return this.logTool('Revoked', revoked, revoked.site);
    if (!granted && !forgot && !listed)
      throw new Error('That answer has been undone already, or has expired.');
    if (granted || dependencies.length > 0) {
      await settings.update((stored) => ({
        ...changeDependencies(stored, site, (own) => own.filter(isKept)),
        grants: stored.grants.filter((grant) => undoIdOf(grant) !== undoId),
      }));
    }
    this.recent = this.recent.filter((each) => each !== listed);
    this.slot.save();
    // The host is left out, since it may hold private data.
    activity.record({ kind: 'change', summary: site ? `Undid an answer on ${site}` : 'Undid an answer' });
    await this.undone.emit();
  }

  deny(matches: (entry: Entry) => boolean, basis: Basis): void {
    for (const entry of this.needs.queue.entries().filter(matches)) void this.close(entry, 'block', basis);
  }

  private allowTool(item: PendingItem, answer: Answer, undoId: string): void {
    const scope = scopeFor(item, answer);
    if (!scope) return;
    this.needs.allowedTools.add(scope, item.site, undoId);
    this.logTool('Allowed', scope, item.site);
  }

  private logTool(verb: string, { kind, tool, only }: CallScope, site: string): void {
    const narrowed = {
      command: ' for one command',
      recipient: ' for some recipients',
      folder: ` in ${only[0]}`,
      tool: '',
    };
    const what = this.needs.engines.current.redactText(tool + narrowed[kind]);
    this.needs.activity.record({ kind: 'change', site, summary: `${verb} ${what} for one conversation` });
  }

  /** The entries that the answer is for. It is refused whole if it does not fit one of them. */
  private check(ids: readonly string[], answer: Answer): Entry[] {
    const { queue, settings } = this.needs;
    const all = queue.entries();
    const byId = new Map(all.map((entry) => [entry.item.id, entry]));
    if (answer === 'override' && settings.effective.restrictions.forbidOverrides) {
      throw new Error("Your organisation's policy does not let you override a block.");
    }
    const chosen = [...new Set(ids)].map((id) => {
      const entry = byId.get(id);
      if (!entry) throw new Error('That request has changed or has been answered. Look at it again.');
      return entry;
    });
    checkAnswer(
      chosen.map(({ item }) => item),
      answer,
    );
    // That question is asked once, so all that waits on it goes on.
    const { site, server } = (chosen[0] as Entry).item;
    const alike = all.filter(
      ({ item }) => answer === 'always' && server && item.site === site && item.server === server,
    );
    return [...new Set([...chosen, ...alike])];
  }

  private close(entry: Entry, verdict: 'allow' | 'block', basis: Basis, undoId?: string): Promise<void> {
    const { queue, stopped, conversations, stops } = this.needs;
    const { key, site, tabId = -1, heldUntil } = entry.item;
    if (entry.kind === 'request') {
      const { url } = entry.request;
      if (verdict === 'allow') conversations.forRequest(site, tabId, url).conversation.budget.waive(url);
      // A page that polls must not open the window again.
      else if (heldUntil) stopped.mute(tabId, hostOf(url));
      // A held request is not denied for good, since the person may want it later. It must not go unasked.
      if (verdict === 'block' && basis === 'person' && heldUntil && !entry.item.server)
        stops.remember(entry.stopHash, { site, fallback: 'ask' }, entry.item.incognito);
    }
    return queue.close(key, { verdict, basis, undoId });
  }

  private expire(): void {
    this.deadline = Number.POSITIVE_INFINITY;
    this.deny(({ item }) => item.heldUntil !== undefined && item.heldUntil <= Date.now(), 'timeout');
    this.watchDeadlines();
  }

  private watchDeadlines(): void {
    const next = Math.min(...this.needs.queue.items().flatMap((item) => item.heldUntil ?? []));
    if (next >= this.deadline) return;
    this.deadline = next;
    void browser.alarms.create(ALARM, { when: next + 10 });
  }
}
