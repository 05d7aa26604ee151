import type { ConversationEvent } from '../../policy/conversation/conversation-event';

/** Notices that the page has answered the person while the reader heard nothing, as when an app has a new route. */
export class UnheardTurn {
  /** How many answers the page showed when the person last wrote, if no traffic has been understood since. */
  private answersBefore?: number;
  private reported?: { thread?: string; part: string };

  constructor(private readonly report: (event: ConversationEvent) => void) {}

  typed(answers: number): void {
    this.answersBefore ??= answers;
  }

  check(thread: string | undefined, countAnswers: () => number): boolean {
    if (!this.reported && this.answersBefore !== undefined && countAnswers() > this.answersBefore) {
      this.reported = { thread, part: `turn at ${Date.now()}` };
      this.report({ type: 'coverage', ...this.reported, seen: false });
    }
    return this.reported !== undefined;
  }

  /** An app makes room for the answer before any of it comes. */
  heard(): void {
    if (this.reported) this.report({ type: 'coverage', ...this.reported, seen: true });
    this.forget();
  }

  /** Earlier messages add to the answers too. */
  loaded(): void {
    this.answersBefore = undefined;
  }

  forget(): void {
    this.answersBefore = this.reported = undefined;
  }
}
