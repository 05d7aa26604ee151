import browser from 'webextension-polyfill';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';

const ALARM = 'pause';

/** The timed pause. It ends with the browser at the latest. */
export class Pause {
  readonly changed = new Signal();
  private end = 0;
  private readonly slot = new SessionSlot(ALARM, () => this.end);
  readonly ready: Promise<void> = this.slot.load().then((end) => this.schedule(end ?? 0));

  constructor() {
    browser.alarms.onAlarm.addListener(({ name }) => {
      if (name === ALARM) void this.ready.then(() => this.changed.emit());
    });
  }

  get until(): number | undefined {
    return this.end > Date.now() ? this.end : undefined;
  }

  async set(minutes: number): Promise<void> {
    this.schedule(minutes > 0 ? Date.now() + minutes * 60_000 : 0);
    this.slot.save();
    await this.changed.emit();
  }

  /** The alarm wakes a stopped background, and the timer is exact while it runs. */
  private schedule(end: number): void {
    this.end = end;
    if (!this.until) return;
    void browser.alarms.create(ALARM, { when: end + 10 });
    setTimeout(() => this.changed.emit(), end - Date.now() + 10);
  }
}
