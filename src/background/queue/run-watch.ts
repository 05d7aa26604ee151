import type { PendingItem } from '../../policy/approvals/pending-item';
import type { Conversations } from '../conversations/conversations';
import type { PendingQueue } from './pending-queue';

/** No hook reports the end of a run, so a run that has been silent for this long counts as over. */
const SILENCE_MS = 45_000;

/** The calls that the gate holds, oldest first. */
export function heldCalls(queue: PendingQueue): (PendingItem & { heldUntil: number })[] {
  return queue
    .entries()
    .flatMap(({ kind, item }) =>
      kind === 'call' && item.heldUntil !== undefined ? [{ ...item, heldUntil: item.heldUntil }] : [],
    );
}

/** Tells whether a run that had a call held may still make another. */
export class RunWatch {
  private readonly sites = new Set<string>();
  private holding = false;
  private endsAt = 0;

  constructor({ queue, conversations }: { queue: PendingQueue; conversations: Conversations }) {
    queue.changed.add(() => {
      const held = heldCalls(queue);
      if (held.length > 0 || this.holding) this.endsAt = Date.now() + SILENCE_MS;
      for (const { site } of held) this.sites.add(site);
      this.holding = held.length > 0;
    });
    conversations.recorded.add(({ type, history }, { site }) => {
      const isAtWork = !history && (type === 'model' || type === 'tool-call');
      if (isAtWork && this.sites.has(site) && this.msLeft > 0) this.endsAt = Date.now() + SILENCE_MS;
    });
  }

  get msLeft(): number {
    return Math.max(this.endsAt - Date.now(), 0);
  }

  forget(): void {
    this.sites.clear();
    this.holding = false;
    this.endsAt = 0;
  }
}
