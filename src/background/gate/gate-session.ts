import browser from 'webextension-polyfill';
import { type Basis, type Decision, failedDecision } from '../../policy/decision';
import { type GateCall, redactedCall, redactedDestination } from '../../protocol/gate-call';
import type { FromGate } from '../../protocol/gate-link';
import type { Services } from '../services';
import { serially } from '../throttle';
import type { Connection } from './connection';
import { itemOf, type NewItem } from './item-of';
import { RefusedCalls } from './refused-calls';
import { Rulings } from './ruling';

type Message<Type> = Extract<FromGate, { type: Type }>;

/** A call that has been judged, and that the gate has not settled yet. */
interface OpenCall {
  call: GateCall;
  item: NewItem;
  destination: string;
  /** Of its item in the queue, while it is held. */
  key?: string;
}

/** What the person can overrule. The operator's tool policy is not theirs to waive. */
const OVERRIDABLE: readonly Basis[] = ['evidence', 'adjudicator'];

/** Answers the gate over one connection. Nothing that waits outlives it: the gate denies those calls. */
export class GateSession {
  /** The sites for which a call has come through, which shows that their server's hook is in place. */
  readonly gatedSites = new Set<string>();
  private readonly open = new Map<string, OpenCall>();
  private readonly rulings: Rulings;
  private readonly refused: RefusedCalls;

  constructor(
    private readonly services: Services,
    private readonly connection: Connection,
  ) {
    this.rulings = new Rulings(services);
    this.refused = new RefusedCalls(services);
  }

  /** Resolves when the connection has closed. */
  async run(): Promise<void> {
    const inTurn = serially();
    const enqueue = (task: () => unknown): Promise<unknown> =>
      inTurn(async () => task()).catch((error: unknown) => {
        console.error(error);
        this.connection.close();
      });
    void enqueue(() => this.services.ready().then(() => this.sendState()));
    await this.connection.listen((message) => void enqueue(() => this.receive(message)));
    await enqueue(() => {
      const error = browser.i18n.getMessage('gate_error_lost');
      for (const id of [...this.open.keys()])
        this.settle({ type: 'settled', id, allowed: false, basis: 'error', error });
      this.refused.clear();
    });
  }

  sendState(): Promise<void> {
    return this.connection.send({ type: 'state', lockdown: this.services.settings.effective.lockdown });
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
    const ruling = await this.rulings.rule(call, objection);
    const { situation, site, tied } = ruling;
    let { decision } = ruling;
    let redacted: string | undefined;
    try {
      redacted = redact ? redactedCall(call, situation) : undefined;
    } catch (error) {
      decision = failedDecision(error);
    }
    const destination = redactedDestination(call, decision, situation);
    this.open.set(id, { call, item: itemOf(call, { ...ruling, decision }), destination });
    if (tied && !this.gatedSites.has(site)) {
      this.gatedSites.add(site);
      this.services.announce();
    }
    const { verdict, basis } = this.foregone(call, decision) ?? decision;
    await this.connection.send({ type: 'judged', id, verdict, basis, destination, redacted });
  }

  /** What the person has settled beforehand. */
  private foregone(call: GateCall, decision: Decision): Pick<Decision, 'verdict' | 'basis'> | undefined {
    const { settings, pause } = this.services;
    if (settings.effective.lockdown) return { verdict: 'block', basis: 'lockdown' };
    if (decision.error) return undefined;
    if (this.refused.takePass(call)) return { verdict: 'allow', basis: 'person' };
    return pause.until ? { verdict: 'allow', basis: 'paused' } : undefined;
  }

  private hold({ id, waitMs, note }: Message<'hold'>): void {
    const { waiting, approvalWindow, settings } = this.services;
    const answer = (allowed: boolean, basis: Basis): void =>
      void this.connection.send({ type: 'answer', id, allowed, basis });
    const open = this.open.get(id);
    if (open && !settings.effective.lockdown) {
      open.key = waiting.putForCaller({ ...open.item, note, heldUntil: Date.now() + waitMs }, answer);
    }
    if (open?.key) approvalWindow.showWhenQuiet(open.key).catch(console.error);
    else answer(false, settings.effective.lockdown ? 'lockdown' : 'error');
  }

  private settle({ id, allowed, basis, note, error }: Message<'settled'>): void {
    const open = this.open.get(id);
    if (!open) return;
    const { call, item, destination, key } = open;
    this.open.delete(id);
    if (key) this.services.waiting.take(key);
    const verdict = allowed ? 'allow' : 'block';
    this.services.log.record({
      ...item,
      verdict,
      basis,
      error: item.error ?? error,
      destination: () => destination,
    });
    if (!allowed && OVERRIDABLE.includes(basis)) {
      this.refused.show(call, { ...item, verdict: 'block', basis, note, grantOrigins: [] });
    }
  }
}
