/** A list of listeners. One that throws does not keep the others from running. */
export class Signal<Args extends unknown[] = []> {
  private readonly listeners: ((...args: Args) => unknown)[] = [];

  add(listener: (...args: Args) => unknown): void {
    this.listeners.push(listener);
  }

  /** Resolves when every listener has finished. */
  async emit(...args: Args): Promise<void> {
    const results = await Promise.allSettled(this.listeners.map(async (listener) => listener(...args)));
    for (const result of results) if (result.status === 'rejected') console.error(result.reason);
  }
}
