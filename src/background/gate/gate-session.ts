import browser from 'webextension-polyfill';
import type { GateCall } from '../../policy/tools/gate-call';
import { type Basis, failedDecision } from '../../policy/verdict/decision';
import { redactedCall, redactedDestination } from '../../policy/verdict/judge-call';
import type { FoundRule, FromGate, GateDecision } from '../../protocol/gate-link';
import type { DecisionLog, Logged } from '../activity/decision-log';
import type { ApprovalWindow } from '../approvals/approval-window';
import type { AnswerMemory } from '../memory/answer-memory';
import type { StopMemory } from '../memory/stop-memory';
import { showsSame } from '../queue/entry-of';
import type { PendingQueue } from '../queue/pending-queue';
import { serially } from '../throttle';
import type { Connection } from './connection';
import { type CallJudgeNeeds, GateCallJudge } from './gate-call-judge';
import { itemOf, type NewItem } from './item-of';
import { RefusedCalls } from './refused-calls';
import { StandingReviews } from './standing-reviews';

type Message<Type> = Extract<FromGate, { type: Type }>;

/** DeerFlow reports a sub-agent's steps every five seconds, so its search result may come after its fetch. */
const SOURCE_WAIT_MS = 7_000;

interface Needs extends CallJudgeNeeds {
  ready(): Promise<unknown>;
  announce(): void;
  queue: PendingQueue;
  memory: AnswerMemory;
  stops: StopMemory;
  approvalWindow: ApprovalWindow;
  log: DecisionLog;
}

/** A call that has been judged, and that the gate has not settled yet. */
interface OpenCall {
  call: GateCall;
  objection?: GateDecision;
  item: NewItem;
  destination: string;
  tied: boolean;
  /** Set while it is held out of sight, for its source to arrive. */
  patience?: ReturnType<typeof setTimeout>;
  /** Of its item in the queue, while it is held. */
  key?: string;
  /** The person's answer, for the log. */
  given?: Pick<Logged, 'answer' | 'undoId'>;
}

/** Answers the gate over one connection. Nothing that waits outlives it: the gate denies those calls. */
export class GateSession {
  /** The sites for which a call has come through, which shows that their server's hook is in place. */
  readonly gatedSites = new Set<string>();
  /** The apps whose searches come through. Khoj's do only if the gate relays them. */
  readonly gatedSearches = new Set<string>();
  private readonly open = new Map<string, OpenCall>();
  private readonly callJudge: GateCallJudge;
  private readonly refused: RefusedCalls;
  private readonly reviews: StandingReviews;

  constructor(
    private readonly needs: Needs,
    private readonly connection: Connection,
  ) {
    this.callJudge = new GateCallJudge(needs);
    this.refused = new RefusedCalls(needs);
    this.reviews = new StandingReviews(needs, connection);
  }

  /** Resolves when the connection has closed. */
  async run(): Promise<void> {
    const inTurn = serially();
    const enqueue = (task: () => unknown): Promise<unknown> =>
      inTurn(async () => task()).catch((error: unknown) => {
        console.error(error);
        this.connection.close();
      });
    void enqueue(async () => {
      await this.needs.ready();
      // A gate that has restarted no longer knows which of their scripts were rewritten.
      this.needs.allowedTools.remove(({ kind }) => kind === 'command');
      this.needs.leftRuns.noteNewLink();
      await this.sendState();
    });
    await this.connection.listen((message) => void enqueue(() => this.receive(message)));
    await enqueue(() => {
      const error = 'The link to the gate was lost, so the gate denied this call.';
      for (const id of [...this.open.keys()])
        this.settle({ type: 'settled', id, allowed: false, basis: 'error', error });
      this.refused.clear();
      this.reviews.replace([]);
    });
  }

  sendState(): Promise<void> {
    this.reviews.showMissing();
    return this.connection.send({ type: 'state', lockdown: this.needs.settings.effective.lockdown });
  }

  private receive(message: FromGate): unknown {
    switch (message.type) {
      case 'ping':
        // Chromium stays awake for a socket's traffic. Firefox does so only for a call to one of its APIs.
        return browser.runtime.getPlatformInfo().then(() => this.sendState());
      case 'judge':
        return this.judge(message);
      case 'hold':
        return this.hold(message);
      case 'settled':
        return this.settle(message);
      case 'reviews':
        return this.reviews.replace(message.reviews);
      case 'welcome':
        throw new Error('The gate greeted twice.');
    }
  }

  private async judge({ id, call, objection, redact }: Message<'judge'>): Promise<void> {
    const judgedCall = await this.callJudge.rule(call, objection, {
      earlier: this.refused.passFor(call),
      wasStopped: this.refused.wasStopped(call),
    });
    const { context, site, tied, followed } = judgedCall;
    let { decision } = judgedCall;
    let redacted: string | undefined;
    try {
      redacted = redact ? redactedCall(call, context) : undefined;
    } catch (error) {
      decision = failedDecision(error);
    }
    const destination = redactedDestination(call, decision, context);
    this.open.set(id, {
      call,
      objection,
      tied,
      item: itemOf(call, { ...judgedCall, decision }),
      destination,
    });
    if (call.case.tool === 'web_search') this.gatedSearches.add(call.app);
    if (tied && !this.gatedSites.has(site)) {
      this.gatedSites.add(site);
      this.needs.announce();
    }
    const { verdict, basis } = decision;
    if (decision.basis === 'person') this.refused.spendPass(call);
    await this.connection.send({
      type: 'judged',
      id,
      verdict,
      basis,
      destination,
      redacted,
      followed,
      rules: rulesOf(decision),
    });
  }

  /** Judges the held calls again. One goes on if its source has arrived, and one that quotes a new file says so. */
  async rejudge(): Promise<void> {
    const { queue } = this.needs;
    for (const [id, open] of [...this.open]) {
      if (!open.key && !open.patience) continue;
      const judgedCall = await this.callJudge.rule(open.call, open.objection, {
        waiting: true,
        wasStopped: this.refused.wasStopped(open.call),
      });
      const { decision } = judgedCall;
      if (!open.key) {
        open.item = itemOf(open.call, judgedCall);
        if (decision.verdict !== 'ask') this.answer(id, decision.verdict === 'allow', decision.basis);
        continue;
      }
      const entry = queue.get(open.key);
      if (!entry || showsSame(entry.item, decision)) continue;
      open.item = itemOf(open.call, judgedCall);
      const { verdict, basis } = decision;
      if (verdict !== 'ask') await queue.close(open.key, { verdict, basis });
      else
        queue.put({
          ...entry,
          item: { ...entry.item, ...open.item, id: crypto.randomUUID(), changedAt: Date.now() },
        });
    }
  }

  private hold({ id, waitMs, note }: Message<'hold'>): void {
    const heldUntil = Date.now() + waitMs;
    const open = this.open.get(id);
    const mayGetSource = open?.tied && open.call.subagent && open.item.basis === 'composed';
    if (!mayGetSource) this.show(id, heldUntil, note);
    else
      open.patience = setTimeout(() => this.show(id, heldUntil, note), Math.min(SOURCE_WAIT_MS, waitMs / 4));
  }

  private show(id: string, heldUntil: number, note?: string): void {
    const { queue, approvalWindow, settings } = this.needs;
    const open = this.open.get(id);
    if (open && !settings.effective.lockdown) {
      open.key = queue.putCall(
        { ...open.item, note, heldUntil },
        open.call.thread,
        (allowed, basis, given) => {
          open.given = given;
          this.answer(id, allowed, basis);
        },
      );
    }
    if (open?.key) approvalWindow.showWhenQuiet(open.key).catch(console.error);
    else this.answer(id, false, settings.effective.lockdown ? 'lockdown' : 'error');
  }

  private answer(id: string, allowed: boolean, basis: Basis): void {
    const open = this.open.get(id);
    clearTimeout(open?.patience);
    if (open) open.patience = undefined;
    void this.connection.send({ type: 'answer', id, allowed, basis, rules: open && rulesOf(open.item) });
  }

  private settle({ id, allowed, basis, note, error }: Message<'settled'>): void {
    const open = this.open.get(id);
    if (!open) return;
    const { call, item, destination, key } = open;
    this.open.delete(id);
    clearTimeout(open.patience);
    if (allowed) this.callJudge.noteAllowed(call);
    else if (basis === 'evidence' || basis === 'person') this.refused.noteStopped(call, item);
    if (key) this.needs.queue.withdraw(key);
    const verdict = allowed ? 'allow' : 'block';
    this.needs.log.record({
      ...item,
      ...open.given,
      verdict,
      basis,
      error: item.error ?? error,
      destination: () => destination,
    });
    // A refusal by the gate's reviewing model is the person's to overrule, like one on evidence.
    const overridable = basis === 'adjudicator' || (basis === 'evidence' && item.overridable);
    if (!allowed && (overridable || basis === 'evidence')) {
      this.refused.show(call, { ...item, verdict: 'block', basis, overridable, note, grantOrigins: [] });
    } else if (basis === 'timeout') this.refused.show(call, { ...item, basis, note });
  }
}

function rulesOf({ findings }: Pick<NewItem, 'findings'>): FoundRule[] {
  return findings.map(({ rule, kind, score }) => ({ rule, kind, score }));
}
