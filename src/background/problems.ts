import { messageOf } from '../policy/explain-issues';
import type { Problem } from '../protocol/overview';
import { Signal } from './signal';

/** What keeps Sluice from doing its job now. Each source reports and clears its own. */
export class Problems {
  readonly changed = new Signal();
  private readonly bySource = new Map<string, Problem>();

  list(): Problem[] {
    return [...this.bySource.values()];
  }

  report(source: string, code: Problem['code'], cause: unknown): void {
    this.bySource.set(source, { code, detail: messageOf(cause) });
    void this.changed.emit();
  }

  clear(source: string): void {
    if (this.bySource.delete(source)) void this.changed.emit();
  }
}
