/** A rule file that cannot be used. Line and column count from 1. */
export class RuleError extends Error {
  override readonly name = 'RuleError';

  constructor(
    readonly file: string,
    readonly line: number,
    readonly column: number,
    override readonly cause: string,
  ) {
    super(`${file}:${line}:${column}: ${cause}`);
  }
}
