import { statfsSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../policy/explain-issues';

export const DISK_FULL = 'the disk is full';

/** Why a file operation failed, in words, and without the path that Node's message has. */
export function causeOf(error: unknown): string {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  return code === 'ENOSPC' ? DISK_FULL : (getSystemErrorMap().get(errno)?.[1] ?? messageOf(error));
}

export function isDiskFull(path: string): boolean {
  try {
    const { blocks, bfree, bavail } = statfsSync(path);
    // Root may use the reserved blocks. A file system with no fixed size reports none at all.
    return blocks > 0 && (process.getuid?.() === 0 ? bfree : bavail) === 0;
  } catch {
    return false;
  }
}
