import { randomBytes } from 'node:crypto';
import { chmodSync, lstatSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Layout } from './layout';
import { isInert, OBEYED_BY_GIT, OBEYED_NAMES } from './obeyed';
import { contains, fromBytes, realPath, toBytes } from './paths';
import { search } from './secrets';

const OWNER_MAY_ALL = 0o700;

/** The workspace before a command. It is plain data, so another process can finish the work. */
export interface Before extends Pick<Layout, 'workspace' | 'home' | 'hidden' | 'readOnly' | 'fixed'> {
  /** No mount can cover a link, so these are compared afterwards. */
  links: Record<string, { text: string; target?: string }>;
}

export interface SetAside {
  path: string;
  /** Where it is now. Absent if it could not be moved. */
  movedTo?: string;
}

export function noteBefore({ workspace, home, hidden, readOnly, fixed, links }: Layout): Before {
  const described = links.map((path) => [path, { text: linkText(path), target: realPath(path) }]);
  return { workspace, home, hidden, readOnly, fixed, links: Object.fromEntries(described) };
}

/**
 * A mount can protect only a file that is there, and an empty stand-in for each that is not would litter the project.
 * So a new one is renamed. This looks where agents and git look first, and is cheap enough to repeat while the
 * command runs. It enters no directory that the command could swap for a link that leads outside.
 */
export function setAsideAtTop(before: Before): SetAside[] {
  const git = join(before.workspace, '.git');
  const paths = [
    ...OBEYED_NAMES.map((name) => join(before.workspace, name)),
    ...(before.fixed.includes(git) ? OBEYED_BY_GIT.map((name) => join(git, name)) : []),
  ];
  return paths.flatMap((path) => setAsideIfNew(path, before));
}

/** Searches the whole workspace, once the command has ended. */
export function setAsideAll(before: Before): SetAside[] {
  const opened = new Set(before.hidden);
  const closed: SetAside[] = [];
  for (;;) {
    const { obeyed, unlisted } = search(before.workspace, before.home);
    const shut = unlisted.filter((directory) => !opened.has(directory));
    if (shut.length === 0) {
      // The deepest first, since renaming a directory moves what is in it.
      const moved = obeyed.reverse().flatMap((path) => setAsideIfNew(path, before));
      for (const [path, { text, target }] of Object.entries(before.links)) restoreLink(path, text, target);
      return [...closed, ...moved];
    }
    // A command can hide a file from the search by taking away the right to list its directory.
    for (const path of shut) {
      opened.add(path);
      if (!tryToOpen(path)) closed.push({ path });
    }
  }
}

function setAsideIfNew(path: string, { readOnly, hidden, links }: Before): SetAside[] {
  if ([readOnly, hidden].some((list) => list.some((each) => contains(each, path)))) return [];
  const movedTo = `${path}.set-aside-${randomBytes(3).toString('hex')}`;
  try {
    if (!lstatSync(toBytes(path), { throwIfNoEntry: false }) || isInert(path)) return [];
    const link = links[path];
    if (link && link.text === linkText(path) && link.target === realPath(path)) return [];
  } catch {
    // What cannot be looked at is not known to be harmless.
  }
  tryToOpen(dirname(path));
  try {
    renameSync(toBytes(path), toBytes(movedTo));
    return [{ path, movedTo }];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? [] : [{ path }];
  }
}

function tryToOpen(directory: string): boolean {
  try {
    const stat = lstatSync(toBytes(directory));
    if (stat.isDirectory() && (stat.mode & OWNER_MAY_ALL) !== OWNER_MAY_ALL) {
      chmodSync(toBytes(directory), stat.mode | OWNER_MAY_ALL);
    }
    return true;
  } catch {
    return false;
  }
}

/** Puts back a link that the command removed or replaced, if it leads where it did. */
function restoreLink(path: string, text: string, target?: string): void {
  const original = Buffer.from(text, 'latin1');
  if (realPath(resolve(dirname(path), fromBytes(original))) !== target) return;
  try {
    symlinkSync(original, toBytes(path));
  } catch {
    // It is still there.
  }
}

/** Empty for what is no link. */
function linkText(path: string): string {
  return lstatSync(toBytes(path)).isSymbolicLink() ? readlinkSync(toBytes(path), 'latin1') : '';
}
