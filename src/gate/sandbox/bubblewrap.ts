import { lstatSync } from 'node:fs';
import type { Layout } from './layout';
import { toBytes } from './paths';

/** The options of `bwrap`, as its `--args` reads them: a command line could take only UTF-8. Later mounts lie over earlier ones. */
export function bubblewrapOptions({ workspace, readable, hidden, readOnly, fixed }: Layout): Buffer {
  const mount = (how: string, paths: string[]): string[] => paths.flatMap((path) => [how, path, path]);
  const hide = (path: string): string[] => {
    const stat = lstatSync(toBytes(path), { throwIfNoEntry: false });
    if (!stat) return [];
    // A device on such a mount cannot be opened, so reading fails and does not pass for an empty file.
    return stat.isDirectory() ? ['--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path];
  };
  const options = [
    // The network namespace has a loopback of its own, and no other interface.
    '--unshare-all',
    // Root would keep its capabilities, and could take the mounts off again.
    ...['--cap-drop', 'ALL'],
    // No way to type into the terminal, and no process that outlives the run.
    ...['--new-session', '--die-with-parent'],
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...mount('--ro-bind', readable.toSorted()),
    // A mount point cannot be renamed.
    ...mount('--bind', [workspace, ...fixed]),
    ...mount('--ro-bind', readOnly),
    ...hidden.flatMap(hide),
    ...['--remount-ro', '/', '--chdir', workspace],
  ];
  return toBytes(`${options.join('\0')}\0`);
}
