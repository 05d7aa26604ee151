/** Runs `task` at once, and after that at most once in each interval. The last call is never lost. */
export function throttle(task: () => unknown, intervalMs: number): () => void {
  let resting = false;
  let wanted = false;
  const run = async (): Promise<void> => {
    resting = true;
    // Lets the caller finish what it is changing.
    await Promise.resolve();
    wanted = false;
    try {
      await task();
    } catch (error) {
      console.error(error);
    }
    setTimeout(() => {
      resting = false;
      if (wanted) void run();
    }, intervalMs);
  };
  return () => {
    wanted = true;
    if (!resting) void run();
  };
}

/** Runs tasks one after the other, whether or not the earlier ones failed. */
export function serially(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
