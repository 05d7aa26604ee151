import { RecentMap } from '../../engine/recent-map';
import type { GateCall } from '../../policy/tools/gate-call';
import type { EarlierAnswer } from '../../policy/verdict/precedence';
import type { AnswerMemory } from '../memory/answer-memory';
import type { StopMemory } from '../memory/stop-memory';
import type { PendingQueue } from '../queue/pending-queue';
import type { NewItem } from './item-of';

const KEEP_MS = 10 * 60_000;
const MAX_SHOWN = 20;

interface Refused {
  key: string;
  timer: ReturnType<typeof setTimeout>;
}

/**
 * A blocked call is refused at once, so that the agent is not kept waiting, and is then shown with its
 * evidence. So is one that timed out. Allowing it lets the very same call through once, if the agent makes it again soon.
 */
export class RefusedCalls {
  private readonly shown = new RecentMap<string, Refused>(MAX_SHOWN, (oldest) => this.unlist(oldest));
  private readonly passes = new Map<string, { answer: EarlierAnswer; until: number }>();

  constructor(private readonly needs: { queue: PendingQueue; memory: AnswerMemory; stops: StopMemory }) {}

  show(call: GateCall, item: NewItem): void {
    const hash = this.passHashOf(call);
    if (this.shown.has(hash)) return;
    const key = this.needs.queue.putCall(item, call.thread, (allowed) => {
      this.withdraw(hash);
      if (allowed) this.passes.set(hash, { answer: answerTo(item), until: Date.now() + KEEP_MS });
    });
    if (key) this.shown.set(hash, { key, timer: setTimeout(() => this.withdraw(hash), KEEP_MS) });
  }

  noteStopped(call: GateCall, { site, incognito }: NewItem): void {
    this.needs.stops.remember(this.stopHashOf(call), { site, fallback: 'allow' }, incognito);
  }

  wasStopped(call: GateCall): boolean {
    return this.needs.stops.recall(this.stopHashOf(call), true) !== undefined;
  }

  passFor(call: GateCall): EarlierAnswer | undefined {
    const pass = this.passes.size > 0 ? this.passes.get(this.passHashOf(call)) : undefined;
    return pass && pass.until > Date.now() ? pass.answer : undefined;
  }

  spendPass(call: GateCall): void {
    this.passes.delete(this.passHashOf(call));
  }

  clear(): void {
    for (const hash of [...this.shown.keys()]) this.withdraw(hash);
    this.passes.clear();
  }

  private withdraw(hash: string): void {
    const refused = this.shown.get(hash);
    if (refused) this.unlist(refused);
    this.shown.delete(hash);
  }

  private unlist({ key, timer }: Refused): void {
    clearTimeout(timer);
    this.needs.queue.withdraw(key);
  }

  /** The person saw a command with the scripts that it runs, and a call with the server that it goes to. */
  private passHashOf(call: GateCall): string {
    return this.needs.memory.hash(this.stopHashOf(call), JSON.stringify([call.scripts, call.mcp?.server]));
  }

  private stopHashOf({ app, thread, case: { conversation, ...call } }: GateCall): string {
    return this.needs.memory.hash(JSON.stringify([app, thread, call]));
  }
}

function answerTo({ verdict, findings }: NewItem): EarlierAnswer {
  if (verdict === 'block') return { answer: 'override' };
  return { answer: 'once', basis: 'person', covers: (seen) => findings.some(({ rule }) => rule === seen) };
}
