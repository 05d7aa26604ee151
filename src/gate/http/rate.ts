const MINUTE_MS = 60_000;

/** A token bucket that holds one minute's worth. */
export class Rate {
  private used = 0;
  private at = 0;

  constructor(private readonly perMinute: number) {}

  take(now: number): boolean {
    this.used = Math.max(0, this.used - (Math.max(0, now - this.at) * this.perMinute) / MINUTE_MS);
    this.at = now;
    if (this.used + 1 > this.perMinute) return false;
    this.used++;
    return true;
  }
}
