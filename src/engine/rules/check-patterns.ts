import type { PatternRunner } from '../regex/pattern-runner';
import { patternBudget } from '../regex/pattern-steps';
import { patternAsWritten } from './deepfang';
import type { ParsedFile, Path } from './parse-rule-file';
import { errorIn } from './rule-error';

function patternsIn({ data: { rules = [] } }: ParsedFile): [pattern: string, path: Path][] {
  return rules.flatMap(({ pattern, except }, index) => [
    ...(pattern === undefined ? [] : [[pattern, ['rules', index, 'pattern']] as [string, Path]]),
    ...(['values', 'matches'] as const).flatMap((field) =>
      (except?.[field] ?? []).map((each, at): [string, Path] => [
        each,
        ['rules', index, 'except', field, at],
      ]),
    ),
  ]);
}

/** Throws a `RuleError` if the patterns would take too long to compile. It compiles none. */
export function limitPatterns(file: ParsedFile, fileLength: number): void {
  const spend = patternBudget(fileLength);
  for (const [pattern, path] of patternsIn(file)) {
    const excess = spend(pattern);
    if (excess) throw errorIn(file, path, excess);
  }
}

function faultOf(pattern: string, runner: PatternRunner): string | undefined {
  const written = patternAsWritten(pattern);
  try {
    const fault = runner.fault(written);
    return fault === undefined ? undefined : `not a valid RE2 pattern: ${fault}`;
  } catch (cause) {
    return (cause as Error).message;
  } finally {
    // A pattern that runs as it was written stays compiled, since a large one takes long.
    if (written !== pattern) runner.release(written);
  }
}

/** Compiles each pattern, and throws a `RuleError` at the first that is not valid. */
export function checkPatterns(file: ParsedFile, runner: PatternRunner): void {
  const checked = new Set<string>();
  for (const [pattern, path] of patternsIn(file)) {
    const fault = checked.has(pattern) ? undefined : faultOf(pattern, runner);
    if (fault !== undefined) throw errorIn(file, path, fault);
    checked.add(pattern);
  }
}
