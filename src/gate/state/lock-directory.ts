import { once } from 'node:events';
import { constants, openSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { makePrivateDirectory, PRIVATE_FILE } from './state-dir';

/** Of macOS and the BSDs. Node has no name for it. */
const O_EXLOCK = 0x20;

/**
 * Takes a lock that lasts as long as this process, and gives false if another has it. The system holds it, so a
 * suspended process keeps it and a killed one does not. A lock file with a time limit gets both wrong.
 */
export async function lockDirectory(path: string): Promise<boolean> {
  makePrivateDirectory(path);
  try {
    if (process.platform === 'linux' || process.platform === 'win32') {
      // Node has no `flock`, but the name of an abstract socket or of a pipe has one owner too.
      const { dev, ino } = statSync(path, { bigint: true });
      const name = `${process.platform === 'linux' ? '\0' : '\\\\.\\pipe\\'}sluice-gate-${dev}-${ino}`;
      const server = createServer((socket) => socket.destroy()).unref();
      await once(server.listen(name), 'listening');
    } else {
      const { O_CREAT, O_RDWR, O_NONBLOCK } = constants;
      openSync(join(path, 'lock'), O_CREAT | O_RDWR | O_NONBLOCK | O_EXLOCK, PRIVATE_FILE);
    }
    return true;
  } catch (error) {
    if (['EADDRINUSE', 'EAGAIN'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
