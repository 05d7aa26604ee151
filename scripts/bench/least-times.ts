export type Job = () => unknown;

/**
 * The least time of each job, in milliseconds: other programs can only add to it. The jobs take turns, so
 * that a busy spell slows them alike. In this process, each turn starts with an untimed run that clears up after the last.
 */
export async function leastTimes(
  jobs: readonly Job[],
  { rounds = 10, inProcess = true } = {},
): Promise<number[]> {
  const least = jobs.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      if (inProcess) await job();
      const [usage, start] = [process.cpuUsage(), performance.now()];
      await job();
      const { user, system } = process.cpuUsage(usage);
      // The clock also counts other programs, and processor time also counts the compiler's threads.
      const processorTime = inProcess ? (user + system) / 1000 : Number.POSITIVE_INFINITY;
      least[index] = Math.min(least[index] as number, performance.now() - start, processorTime);
    }
  }
  return least;
}
