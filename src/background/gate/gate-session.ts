import browser from 'webextension-polyfill';
import type { GateCall } from '../../policy/tools/gate-call';
import { type Basis, failedDecision } from '../../policy/verdict/decision';
import { redactedCall, redactedDestination } from '../../policy/verdict/judge-call';
import type { FromGate, GateDecision } from '../../protocol/gate-link';
import type { DecisionLog } from '../activity/decision-log';
import type { AnswerMemory } from '../approvals/answer-memory';
import type { ApprovalWindow } from '../approvals/approval-window';
import { showsSame } from '../approvals/entry-of';
import type { PendingQueue } from '../approvals/pending-queue';
import { serially } from '../throttle';
import type { Connection } from './connection';
import { type CallJudgeNeeds, GateCallJudge } from './gate-call-judge';
import { itemOf, type NewItem } from './item-of';
import { RefusedCalls } from './refused-calls';

type Message<Type> = Extract<FromGate, { type: Type }>;

/** A gate of the first release does not know these, and would hang up. */
const BASIS_FOR_GATE: Partial<Record<Basis, Basis>> = { 'composed-link': 'composed', scope: 'grant' };

export interface SessionNeeds extends CallJudgeNeeds {
  ready(): Promise<unknown>;
  announce(): void;
  queue: PendingQueue;
  memory: AnswerMemory;
  approvalWindow: ApprovalWindow;
  log: DecisionLog;
}

/** A call that has been judged, and that the gate has not settled yet. */
interface OpenCall {
  call: GateCall;
  objection?: GateDecision;
  item: NewItem;
  destination: string;
  /** Of its item in the queue, while it is held. */
  key?: string;
}

/** Answers the gate over one connection. Nothing that waits outlives it: the gate denies those calls. */
export class GateSession {
  /** The sites for which a call has come through, which shows that their server's hook is in place. */
  readonly gatedSites = new Set<string>();
  private readonly open = new Map<string, OpenCall>();
  private readonly callJudge: GateCallJudge;
  private readonly refused: RefusedCalls;

  constructor(
    private readonly needs: SessionNeeds,
    private readonly connection: Connection,
  ) {
    this.callJudge = new GateCallJudge(needs);
    this.refused = new RefusedCalls(needs);
  }

  /** Resolves when the connection has closed. */
  async run(): Promise<void> {
    const inTurn = serially();
    const enqueue = (task: () => unknown): Promise<unknown> =>
      inTurn(async () => task()).catch((error: unknown) => {
        console.error(error);
        this.connection.close();
      });
    void enqueue(() => this.needs.ready().then(() => this.sendState()));
    await this.connection.listen((message) => void enqueue(() => this.receive(message)));
    await enqueue(() => {
      const error = browser.i18n.getMessage('gate_error_lost');
      for (const id of [...this.open.keys()])
        this.settle({ type: 'settled', id, allowed: false, basis: 'error', error });
      this.refused.clear();
    });
  }

  sendState(): Promise<void> {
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
      case 'welcome':
        throw new Error('The gate greeted twice.');
    }
  }

  private async judge({ id, call, objection, redact }: Message<'judge'>): Promise<void> {
    const judgedCall = await this.callJudge.rule(call, objection, {
      earlier: this.refused.passFor(call),
    });
    const { context, site, tied } = judgedCall;
    let { decision } = judgedCall;
    let redacted: string | undefined;
    try {
      redacted = redact ? redactedCall(call, context) : undefined;
    } catch (error) {
      decision = failedDecision(error);
    }
    const destination = redactedDestination(call, decision, context);
    this.open.set(id, { call, objection, item: itemOf(call, { ...judgedCall, decision }), destination });
    if (tied && !this.gatedSites.has(site)) {
      this.gatedSites.add(site);
      this.needs.announce();
    }
    const { verdict } = decision;
    if (decision.basis === 'person') this.refused.spendPass(call);
    const basis = BASIS_FOR_GATE[decision.basis] ?? decision.basis;
    await this.connection.send({ type: 'judged', id, verdict, basis, destination, redacted });
  }

  /** Judges the held calls again. One goes on if its source has arrived, and one that quotes a new file says so. */
  async rejudge(): Promise<void> {
    const { queue } = this.needs;
    for (const open of [...this.open.values()]) {
      if (!open.key || open.call.review) continue;
      const judgedCall = await this.callJudge.rule(open.call, open.objection, { waiting: true });
      const { decision } = judgedCall;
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
    const { queue, approvalWindow, settings } = this.needs;
    const answer = (allowed: boolean, basis: Basis): void =>
      void this.connection.send({ type: 'answer', id, allowed, basis: BASIS_FOR_GATE[basis] ?? basis });
    const open = this.open.get(id);
    if (open && !settings.effective.lockdown) {
      open.key = queue.putCall({ ...open.item, note, heldUntil: Date.now() + waitMs }, answer);
    }
    if (open?.key) approvalWindow.showWhenQuiet(open.key).catch(console.error);
    else answer(false, settings.effective.lockdown ? 'lockdown' : 'error');
  }

  private settle({ id, allowed, basis, note, error }: Message<'settled'>): void {
    const open = this.open.get(id);
    if (!open) return;
    const { call, item, destination, key } = open;
    this.open.delete(id);
    if (key) this.needs.queue.withdraw(key);
    const verdict = allowed ? 'allow' : 'block';
    this.needs.log.record({
      ...item,
      verdict,
      basis: BASIS_FOR_GATE[item.basis] === basis ? item.basis : basis,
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
