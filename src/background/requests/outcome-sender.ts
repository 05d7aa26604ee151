import type { Outcome } from '../../protocol/frame-messages';
import { type FrameAddress, sendToFrame } from '../tabs/tell-frame';

const RETRY_MS = 100;
const MAX_RETRIES = 20;

/** Tells frames what became of their requests. */
export class OutcomeSender {
  private readonly unsent = new Map<string, { frame: FrameAddress; outcomes: Outcome[] }>();
  /** The last word on each request, while it is under way. */
  private readonly newest = new Map<string, Outcome>();

  /** Outcomes for one frame travel together. */
  tell(frame: FrameAddress, outcome: Outcome): void {
    if (frame.tabId < 0) return;
    const key = `${frame.tabId} ${frame.frameId}`;
    if (this.unsent.size === 0) setTimeout(() => this.flush());
    const batch = this.unsent.get(key) ?? { frame, outcomes: [] };
    batch.outcomes.push(outcome);
    this.unsent.set(key, batch);
  }

  private flush(): void {
    for (const { frame, outcomes } of this.unsent.values()) void this.send(frame, outcomes);
    this.unsent.clear();
  }

  /**
   * A new document asks for its scripts before its content script listens, so a quick verdict can find nobody.
   * A retry goes to that document alone, and leaves out what a later outcome has replaced.
   */
  private async send({ tabId, frameId, documentId }: FrameAddress, outcomes: Outcome[]): Promise<void> {
    const keyOf = ({ url }: Outcome): string => `${tabId} ${frameId} ${url}`;
    const current = (): Outcome[] => outcomes.filter((each) => this.newest.get(keyOf(each)) === each);
    const reaches = (frame: FrameAddress, batch: Outcome[]): Promise<boolean> =>
      sendToFrame(frame, 'outcomes', batch).then(
        () => true,
        () => false,
      );
    for (const outcome of outcomes) this.newest.set(keyOf(outcome), outcome);
    let isTold = await reaches({ tabId, frameId }, outcomes);
    for (let retries = 0; documentId && !isTold && retries < MAX_RETRIES; retries++) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      isTold = await reaches({ tabId, documentId }, current());
    }
    for (const outcome of current()) this.newest.delete(keyOf(outcome));
  }
}
