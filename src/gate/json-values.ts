export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The values in parsed JSON, one level at a time. It does not recurse, so any depth is safe. */
function* levelsOf(root: unknown): Generator<unknown[]> {
  for (let level = [root]; level.length > 0; ) {
    yield level;
    const next: unknown[] = [];
    for (const value of level) {
      if (typeof value === 'object' && value !== null)
        for (const child of Object.values(value)) next.push(child);
    }
    level = next;
  }
}

export function isNestedDeeperThan(limit: number, value: unknown): boolean {
  let depth = 0;
  for (const _level of levelsOf(value)) if (depth++ > limit) return true;
  return false;
}

export function stringsIn(value: unknown): string[] {
  return [...levelsOf(value)].flat().filter((each) => typeof each === 'string');
}
