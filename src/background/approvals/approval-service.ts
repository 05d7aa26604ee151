import browser from 'webextension-polyfill';
import { ANSWER_RULES, type Answer, checkAnswer, scopeFor } from '../../policy/approvals/answers';
import type { PendingItem } from '../../policy/approvals/pending-item';
import type { LoggedAnswer } from '../../policy/audit/activity-entry';
import { type Grant, withGrants } from '../../policy/settings/grant';
import { changeDependencies } from '../../policy/settings/settings';
import { type Dependency, withDependencies } from '../../policy/settings/site';
import type { CallScope } from '../../policy/tools/call-scope';
import type { Basis } from '../../policy/verdict/decision';
import type { RecentAnswer } from '../../protocol/overview';
import type { ActivityLog } from '../activity/activity-log';
import { type AnswerRecord, undoSummary } from '../activity/undo-summary';
import type { Conversations } from '../conversations/conversations';
import type { AllowedTools } from '../memory/allowed-tools';
import { AnswerDependencies, isAmong } from '../memory/answer-dependencies';
import type { AnswerMemory } from '../memory/answer-memory';
import type { StopMemory } from '../memory/stop-memory';
import type { StoppedHosts } from '../memory/stopped-hosts';
import type { Problems } from '../problems';
import type { Entry } from '../queue/entries';
import { hostOf } from '../queue/entry-of';
import type { PendingQueue, Resolution } from '../queue/pending-queue';
import { serverDependencies } from '../requests/chat-server';
import type { Verdicts } from '../requests/verdicts';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import { updateOrRevert } from '../settings/update-floor';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import { serially } from '../throttle';
import { grantsFor, memoriesFor, undoIdOf } from './answer-effects';

const ALARM = 'held-requests';
const MAX_RECENT = 10;

interface Needs {
  ready(): Promise<unknown>;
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

function loggedAnswer(answer: Answer, { server }: PendingItem): LoggedAnswer {
  if (server && answer === 'always') return 'server';
  return server && answer === 'block' ? 'not-server' : answer;
}

/** Carries out the person's answers, takes them back, and denies what runs out of time. */
export class ApprovalService {
  /** With what the log holds of each, which is nothing for a private window's. */
  recent: (RecentAnswer & { record?: AnswerRecord })[] = [];
  /** With the hashes under which an answer was remembered. */
  readonly remembered = new Signal<[hashes: ReadonlySet<string>]>();
  /** A tool has been allowed for a conversation, which may cover other calls that wait. */
  readonly toolAllowed = new Signal();
  readonly undone = new Signal();
  private readonly slot = new SessionSlot('recent-answers', () => this.recent);
  private readonly added: AnswerDependencies;
  private readonly inTurn = serially();
  readonly ready: Promise<void>;
  private deadline = Number.POSITIVE_INFINITY;

  constructor(private readonly needs: Needs) {
    this.added = new AnswerDependencies(needs.settings);
    this.ready = Promise.all([this.slot.load(), this.added.ready]).then(([recent]) => {
      this.recent = recent ?? [];
    });
    needs.queue.changed.add(() => this.watchDeadlines());
    browser.alarms.onAlarm.addListener(({ name }) => {
      if (name === ALARM) void needs.ready().then(() => this.expire());
    });
  }

  async answer(ids: readonly string[], answer: Answer): Promise<void> {
    const { queue, memory } = this.needs;
    const entries = this.check(ids, answer);
    const first = entries[0] as Entry;
    const { item } = first;
    const { site, host, channel, server } = item;
    const { verdict, grants: granted } = ANSWER_RULES[answer];
    const undoId = crypto.randomUUID();
    const grants = entries.flatMap((entry) => grantsFor(entry, answer, undoId, memory));
    const dependencies = granted === 'origins' && server ? serverDependencies(server) : [];
    const memories = entries.map((entry) => memoriesFor(entry, answer, undoId, this.needs));
    const canUndo = grants.length + dependencies.length > 0 || memories.flat().length > 0;
    const isScoped = granted === 'scope';
    const logged = loggedAnswer(answer, item);
    const destination = first.kind === 'request' ? first.destination : this.redactedHost(item);
    const record = item.incognito ? undefined : { site, destination, answer: logged };
    await queue.claim(entries, async () => {
      if (grants.some((grant) => grant.pathHash)) await memory.save();
      if (isScoped) this.allowTool(item, answer, undoId);
      else if (canUndo) {
        const isServer = dependencies.length > 0;
        await this.allow(
          { undoId, site, host, channel, answer: answer as RecentAnswer['answer'], isServer, at: Date.now() },
          grants,
          dependencies,
          record,
        );
      }
      await Promise.all(
        entries.map(async (entry, index) => {
          // The page may send it at once, and its redirect has to find the answer.
          for (const kept of memories[index] ?? []) memory.remember(...kept, entry.item.incognito);
          await this.close(entry, {
            verdict,
            basis: 'person',
            answer: logged,
            undoId: canUndo || isScoped ? undoId : undefined,
          });
        }),
      );
    });
    await this.remembered.emit(
      new Set(memories.flat().flatMap(([hash, kept]) => (kept.singleUse ? [] : hash))),
    );
    if (isScoped) await this.toolAllowed.emit();
  }

  /** Stores what an answer allows from now on, and lists the answer so that it can be undone. */
  async allow(
    answer: RecentAnswer,
    grants: readonly Grant[],
    wanted: readonly Dependency[],
    record?: AnswerRecord,
  ): Promise<void> {
    const { undoId, site } = answer;
    await this.inTurn(async () => {
      const known =
        this.needs.settings.stored.sites.find(({ origin }) => origin === site)?.dependencies ?? [];
      const dependencies = withDependencies(known, wanted).slice(known.length);
      // First, so that nothing is ever in force that could not be undone.
      if (dependencies.length > 0) await this.added.save({ undoId, site, dependencies });
      if (grants.length + dependencies.length === 0) return;
      await updateOrRevert(this.needs, (stored) => ({
        ...changeDependencies(stored, site, (own) => withDependencies(own, dependencies)),
        grants: withGrants(stored.grants, grants),
      }));
    });
    this.recent = [{ ...answer, record }, ...this.recent].slice(0, MAX_RECENT);
    this.slot.save();
  }

  /** The ids of the answers that still allow or deny something, and so can be undone. */
  inForce(): Set<string> {
    const { settings, memory, allowedTools } = this.needs;
    return new Set([
      ...settings.stored.grants.filter(({ expiresAt }) => expiresAt > Date.now()).map(undoIdOf),
      ...[...this.added.inForce(), ...allowedTools.list].map(({ undoId }) => undoId),
      ...memory.undoIds(),
    ]);
  }

  /**
   * Forgets the answer, with the grants and dependencies that it made. What has left cannot be called back. `record`
   * describes an answer that is no longer among the recent ones.
   */
  async undo(undoId: string, record?: AnswerRecord): Promise<void> {
    const { settings, memory, activity, allowedTools } = this.needs;
    const listed = this.recent.find((each) => each.undoId === undoId);
    if (!listed && !this.inForce().has(undoId)) throw new Error('That answer is no longer in force.');
    const [revoked] = allowedTools.remove((each) => each.undoId === undoId);
    if (revoked) return this.logTool('Revoked', revoked, revoked.site, undoId);
    await this.inTurn(async () => {
      const { site = '', dependencies = [] } =
        this.added.inForce().find((each) => each.undoId === undoId) ?? {};
      if (!site && !settings.stored.grants.some((grant) => undoIdOf(grant) === undoId)) return;
      await settings.update((stored) => ({
        ...changeDependencies(stored, site, (own) => own.filter((each) => !isAmong(each, dependencies))),
        grants: stored.grants.filter((grant) => undoIdOf(grant) !== undoId),
      }));
      if (site) await this.added.save();
    });
    memory.forget((answer) => answer.undoId === undoId);
    this.recent = this.recent.filter((each) => each !== listed);
    this.slot.save();
    const undone = listed?.record ?? record;
    if (undone)
      activity.record({ kind: 'change', site: undone.site, summary: undoSummary(undone), undid: undoId });
    await this.undone.emit();
  }

  deny(matches: (entry: Entry) => boolean, basis: Basis): void {
    for (const entry of this.needs.queue.entries().filter(matches))
      void this.close(entry, { verdict: 'block', basis });
  }

  private redactedHost({ host, grantOrigins: [origin] }: PendingItem): string {
    const engine = this.needs.engines.current;
    return origin ? engine.redactUrl(origin) : engine.redactText(host);
  }

  private allowTool(item: PendingItem, answer: Answer, undoId: string): void {
    const scope = scopeFor(item, answer);
    if (!scope) return;
    this.needs.allowedTools.add(scope, item.site, undoId);
    this.logTool('Allowed', scope, item.site);
  }

  private logTool(verb: string, { kind, tool }: CallScope, site: string, undid?: string): void {
    const narrowed = {
      command: ' for one command',
      recipient: ' for some recipients',
      folder: ' in one folder',
      tool: '',
    };
    const what = this.needs.engines.current.redactText(tool + narrowed[kind]);
    this.needs.activity.record({
      kind: 'change',
      site,
      summary: `${verb} ${what} for one conversation`,
      undid,
    });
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

  private close(entry: Entry, resolution: Resolution): Promise<void> {
    const { verdict, basis } = resolution;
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
    return queue.close(key, resolution);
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
