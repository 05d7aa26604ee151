import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

/** Whether `path` is `directory` or lies below it. Both are absolute. */
export function contains(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory.endsWith(sep) ? directory : directory + sep);
}

/** The path without links, or nothing if there is no such file. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}
