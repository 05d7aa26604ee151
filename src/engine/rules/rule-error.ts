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

/** The error for a fault at a path in a file, which gives its line if the file can tell. */
export function errorIn<Path>(
  file: { name: string; errorAt?: (path: Path, cause: string) => RuleError },
  path: Path,
  cause: string,
): RuleError {
  return file.errorAt?.(path, cause) ?? new RuleError(file.name, 1, 1, cause);
}
