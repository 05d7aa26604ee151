import { snakeCase } from './tool-names';

/** A leaf of the arguments, or a list of strings. `key` is in snake case. */
export interface Argument {
  key: string;
  value: unknown;
  siblings: Record<string, unknown>;
}

const MAX_NAME_LENGTH = 256;

export function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Some agents pass the arguments as one JSON string. */
function decoded(args: unknown): unknown {
  if (typeof args !== 'string' || !/^\s*\{\s*"/.test(args)) return args;
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}

export function argumentsOf(args: unknown): Argument[] {
  const leaves: Argument[] = [];
  const seen = new Set<unknown>();
  const open: Argument[] = [{ key: '', value: decoded(args), siblings: {} }];
  for (const argument of open) {
    const { key, value } = argument;
    if (typeof value !== 'object' || value === null || isStrings(value)) leaves.push(argument);
    else if (!seen.has(value)) {
      seen.add(value);
      for (const [name, child] of Object.entries(value)) {
        open.push({
          key: Array.isArray(value) ? key : snakeCase(name),
          value: child,
          siblings: value as Record<string, unknown>,
        });
      }
    }
  }
  return leaves;
}

export function stringsOf(value: unknown): string[] {
  return typeof value === 'string' ? [value] : isStrings(value) ? value : [];
}

/** A value that names something, such as a language, in snake case. */
export function nameIn(value: unknown): string {
  return snakeCase(stringsOf(value)[0]?.slice(0, MAX_NAME_LENGTH) ?? '');
}
