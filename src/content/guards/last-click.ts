import { onRealInput } from '../listen';

const RECENT_MS = 1_000;

/** The person's last click, for the sake of what a script does in answer to it. */
export class LastClick {
  private at = Number.NEGATIVE_INFINITY;
  private isUsed = false;

  constructor() {
    onRealInput(['click', 'auxclick'], () => {
      this.at = performance.now();
      this.isUsed = false;
    });
  }

  /** `navigator.userActivation` cannot tell, since opening a window uses it up. */
  get isRecent(): boolean {
    return performance.now() - this.at < RECENT_MS;
  }

  /**
   * Whether a window that a script opens now counts as a clicked link, which holds for one window a click. A script
   * gains nothing by that: it could have put a link under the pointer.
   */
  use(): boolean {
    const counts = this.isRecent && !this.isUsed;
    this.isUsed = true;
    return counts;
  }
}
