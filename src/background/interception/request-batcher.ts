const MAX_WAIT_MS = 1_000;
const MAX_BATCH = 1_000;

interface Batch<Item> {
  arrivals: { item: Item; at: number }[];
  timer?: ReturnType<typeof setTimeout>;
}

/**
 * Collects requests until none has come for a moment. That lets a streaming URL finish, and shows a burst
 * whole before any part of it loads. A steady flow is cut into batches, so that it is not held for ever.
 */
export class RequestBatcher<Item> {
  private readonly batches = new Map<string, Batch<Item>>();

  /** `unsettled` holds the items that came too lately for this batch. */
  constructor(
    private readonly settleMs: () => number,
    private readonly onSettled: (items: Item[], unsettled: Item[]) => void,
  ) {}

  /** Returns false when the batch is full. */
  add(group: string, item: Item): boolean {
    const batch = this.batches.get(group) ?? { arrivals: [] };
    if (batch.arrivals.length >= MAX_BATCH) return false;
    this.batches.set(group, batch);
    batch.arrivals.push({ item, at: performance.now() });
    batch.timer ??= setTimeout(() => this.check(group, batch), this.settleMs());
    return true;
  }

  private check(group: string, batch: Batch<Item>): void {
    const now = performance.now();
    const isSettled = ({ at }: { at: number }): boolean => now - at >= this.settleMs() - 1;
    const [first] = batch.arrivals;
    if (batch.arrivals.every(isSettled) || (first && now - first.at >= MAX_WAIT_MS)) {
      const settled = batch.arrivals.filter(isSettled);
      batch.arrivals = batch.arrivals.slice(settled.length);
      this.onSettled(
        settled.map(({ item }) => item),
        batch.arrivals.map(({ item }) => item),
      );
    }
    const last = batch.arrivals.at(-1);
    if (last) batch.timer = setTimeout(() => this.check(group, batch), last.at + this.settleMs() - now);
    else this.batches.delete(group);
  }
}
