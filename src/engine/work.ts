import { LIMITS, LimitError } from './limits';

/*
 * A limit on size does not bound time, since some texts cost a hundred times what prose does. So every costly step
 * is counted, in units of reading one character of prose. A count, unlike a clock, gives one verdict on every machine.
 */

/** What any inspection may use, so that nothing short is refused: about a tenth of a second. */
const FREE_WORK = 2_000_000;
/** Lets an ordinary URL be judged after another one of its set has used up the allowance. */
const WORK_PER_INPUT = 1000;

let allowance = Number.POSITIVE_INFINITY;

/** Runs one inspection, which `spend` ends with a `LimitError` when it has used up its allowance. */
export function limitWork<T>(inspection: () => T): T {
  const outer = allowance;
  allowance = FREE_WORK;
  try {
    return inspection();
  } finally {
    allowance = outer;
  }
}

/** Adds the allowance for an input of this many characters. */
export function allowWorkFor(length: number): void {
  allowance = Math.max(allowance, 0) + WORK_PER_INPUT + length * LIMITS.work;
}

export function spend(units: number): void {
  allowance -= units;
  if (allowance < 0) throw new LimitError('work');
}
