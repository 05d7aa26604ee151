import { textsIn } from '../policy/tools/argument-texts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** It goes no deeper than the limit, so any depth is safe. */
export function isNestedDeeperThan(limit: number, value: unknown): boolean {
  const children = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return limit < 0 || children.some((child) => isNestedDeeperThan(limit - 1, child));
}

export function stringsIn(value: unknown): string[] {
  return textsIn(value).map(([, text]) => text);
}
