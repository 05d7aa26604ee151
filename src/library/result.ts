import type { Finding, Verdict } from '../engine/evidence';

/** The answer to one case. It holds no private data, so it can be logged. */
export interface Result {
  verdict: Verdict;
  /** From 0 to 1. */
  score: number;
  /** Evidence only, strongest first: it is empty for a clean URL that merely waits. */
  findings: Finding[];
  /** What the verdict rests on, such as `evidence`, `composed` or `sourced`. Later versions may add values. */
  basis: string;
  /** Why the case could not be judged. The verdict is then `block`. */
  error?: string;
}

/** Leaves out all else that a decision holds, which includes the decoded data. */
export function resultOf({ verdict, score, findings, basis, error }: Result): Result {
  return error === undefined
    ? { verdict, score, findings, basis }
    : { verdict, score, findings, basis, error };
}
