import { spawn } from 'node:child_process';
import { join, relative } from 'node:path';
import { packageRoot } from '../../library/package-root';
import type { Layout } from './layout';
import { noteBefore, type SetAside, setAsideAll, setAsideAtTop } from './set-aside';

const LOOK_MS = 10;
/** Waits for a second line, which comes unless Sluice is killed. The sandbox then ends with it, within the pause. */
const IF_KILLED = 'IFS= read -r before; read -r _ || { /bin/sleep 1; printf %s "$before" | "$@"; }';

/**
 * Keeps a command from leaving behind what a program outside the sandbox would obey. The function that it gives
 * is for when the command has ended, and says in sentences what was set aside.
 */
export function watchWorkspace(layout: Layout, stop: (why: string) => void): () => string[] {
  const before = noteBefore(layout);
  const script = join(packageRoot(), 'dist', 'after-kill.js');
  const deputy = spawn('/bin/sh', ['-c', IF_KILLED, 'sluice', process.execPath, script], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  deputy.on('error', () => stop('the workspace cannot be watched')).stdin.on('error', () => undefined);
  deputy.stdin.write(`${JSON.stringify(before)}\n`);

  const nameOf = (path: string): string => relative(layout.workspace, path);
  const found: SetAside[] = [];
  const timer = setInterval(() => {
    for (const each of setAsideAtTop(before)) {
      // Otherwise a loop would keep the file there nearly all the time.
      if (!each.movedTo || found.some(({ path }) => path === each.path))
        stop(`it kept making ${nameOf(each.path)}`);
      if (each.movedTo) found.push(each);
    }
  }, LOOK_MS);

  return () => {
    clearInterval(timer);
    found.push(...setAsideAll(before));
    deputy.stdin.end('\n');
    return found.map(({ path, movedTo }) =>
      movedTo
        ? `${nameOf(path)} is new, and a program outside the sandbox would obey it. It is now ${nameOf(movedTo)}.`
        : `${nameOf(path)} could not be checked or moved. Look at it before an agent, an editor or git does.`,
    );
  };
}
