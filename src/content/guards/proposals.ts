import { originOf } from '../../policy/address';
import { call } from '../../protocol/call';
import { type Proposal, propose, review, withdraw } from '../../protocol/content-routes';
import type { Outcome } from '../../protocol/frame-messages';
import { onRealInput } from '../listen';
import type { LastClick } from './last-click';
import type { LastMessage } from './last-message';

/** A window that opens while the person types could take a keystroke. */
const QUIET_MS = 1_500;

export interface Asking {
  intent?: 'send' | 'press' | 'message' | 'new-tab';
  signal?: AbortSignal;
}

interface Answered {
  released: boolean;
  /** The person has just acted in this frame, so the browser lets it open a window. */
  canOpen: boolean;
}

/** Asks the background about a request before the page sends it. */
export class Proposals {
  private readonly waiters = new Map<string, Set<(answer: Answered) => void>>();
  private lastKeyAt = Number.NEGATIVE_INFINITY;

  /** `show` hears of a request that has failed with no window to say so, and of each answer. */
  constructor(
    private readonly lastClick: LastClick,
    private readonly lastMessage: LastMessage,
    private readonly show: (outcome: Outcome) => void,
    private readonly showRefusal: (outcome: Outcome) => void,
  ) {
    onRealInput(['keydown'], ({ key }) => {
      if (key !== 'Enter') this.lastKeyAt = performance.now();
    });
  }

  /** Resolves with whether the page should send it now. That may be after the person has answered. */
  async ask(proposal: Proposal, { intent = 'send', signal }: Asking = {}): Promise<boolean> {
    let outcome: Outcome;
    try {
      outcome = await call(propose, {
        proposal,
        intent,
        carriesMessage: this.lastMessage.isIn(proposal),
        precedesMessage: this.lastMessage.mayPrecede(proposal),
      });
    } catch {
      // With no release, the floor stops a network request by itself. Nothing would stop the others.
      return intent !== 'message' && intent !== 'press' && originOf(proposal.url) !== undefined;
    }
    const { state, key, held } = outcome;
    const waits = held || (state === 'waiting' && proposal.channel === 'beacon');
    if (key && !waits) this.show(outcome);
    if (state === 'refused' && intent !== 'press' && ['link', 'form'].includes(outcome.channel))
      this.showRefusal(outcome);
    if (!key || !waits) return state === 'released';
    const answered = this.awaitAnswer(key, signal);
    if (held) void this.showWindow(key, outcome);
    const { released, canOpen } = await answered;
    return released && (intent !== 'new-tab' || canOpen);
  }

  /** Returns whether the page itself will open a new tab that was asked for. */
  onAnswered(outcome: Outcome): boolean {
    const { key = '', state } = outcome;
    this.show(outcome);
    // Each click on one link waits for the same answer, which opens it one time.
    const waiters = [...(this.waiters.get(key) ?? [])];
    const canOpen = waiters.length > 0 && navigator.userActivation.isActive;
    for (const waiter of waiters)
      waiter({ released: state === 'released', canOpen: canOpen && waiter === waiters[0] });
    this.waiters.delete(key);
    return canOpen;
  }

  async untilQuiet(): Promise<void> {
    while (this.isTyping()) await new Promise((resolve) => setTimeout(resolve, 250));
  }

  private isTyping(): boolean {
    return performance.now() - this.lastKeyAt < QUIET_MS;
  }

  private awaitAnswer(key: string, signal: AbortSignal | undefined): Promise<Answered> {
    const waiters = this.waiters.get(key) ?? new Set();
    this.waiters.set(key, waiters);
    return new Promise((resolve) => {
      const abort = (): void => {
        if (waiters.delete(resolve)) void call(withdraw, { key }).catch(() => undefined);
        resolve({ released: false, canOpen: false });
      };
      waiters.add(resolve);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort, { once: true });
    });
  }

  private async showWindow(key: string, { channel, asksForServer }: Outcome): Promise<void> {
    const navigates = channel === 'navigation' || channel === 'form';
    const acted = this.lastClick.isRecent || navigator.userActivation.isActive;
    const byPerson = channel === 'link' || (navigates && acted && !this.isTyping());
    if (!byPerson) await this.untilQuiet();
    // The person has pressed Send, and would not look for a window behind the chat.
    await call(review, { key, byPerson: byPerson || !!asksForServer }).catch(() => undefined);
  }
}
