import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, because it only matters when something has failed or the machine is very busy. */
export const PATIENCE_MS = 30_000;

/** Polls until `probe` gives a truthy value and returns it. A probe that throws is tried again. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: string | (() => string) = String(probe),
  timeout = PATIENCE_MS,
): Promise<NonNullable<Exclude<T, false>>> {
  const deadline = Date.now() + timeout;
  for (let pause = 10; ; pause = Math.min(pause * 1.5, 100)) {
    let cause: unknown;
    try {
      const value = await probe();
      if (value) return value as NonNullable<Exclude<T, false>>;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) {
      throw new Error(`Gave up waiting for ${typeof what === 'string' ? what : what()}`, { cause });
    }
    await sleep(pause);
  }
}
