let ending: Promise<void> | undefined;

/** Resolves once the event loop has read all that is waiting, for all its callers at once. */
export function endOfTurn(): Promise<void> {
  ending ??= new Promise((resolve) => {
    setImmediate(() => {
      ending = undefined;
      resolve();
    });
  });
  return ending;
}
