import { constants, type Dirent, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { credentialKind } from '../../engine/tools/credential-paths';
import { obeyedIn } from './obeyed';
import { fromBytes, toBytes } from './paths';

/** Installed packages are most of a project's files, and the keys among them are public test data. */
const NOT_SEARCHED = /\/(?:node_modules|site-packages|\.git\/objects)$/;

export interface Found {
  /** Credentials, and the sockets and pipes through which a program outside could be reached. */
  hidden: string[];
  /** What a program outside the sandbox would run or obey later. A directory comes before what is in it. */
  obeyed: string[];
  /** The directories that could not be searched. They are among the hidden too. */
  unlisted: string[];
}

/** Searches a directory by the names that the rules know. It follows no link: what one leads to has its own name. */
export function search(
  root: string,
  home: string,
  depth = Infinity,
  found: Found = { hidden: [], obeyed: [], unlisted: [] },
): Found {
  let entries: Dirent<Buffer>[];
  try {
    entries = readdirSync(toBytes(root), { withFileTypes: true, encoding: 'buffer' });
  } catch (error) {
    // A command could give itself the right to list it again.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
      for (const list of [found.hidden, found.unlisted]) list.push(root);
    return found;
  }
  const names = entries.map(({ name }) => fromBytes(name));
  const isObeyed = obeyedIn(root, names);
  for (const [index, entry] of entries.entries()) {
    const name = names[index] as string;
    const path = join(root, name);
    if (isObeyed(name, entry.isDirectory())) found.obeyed.push(path);
    if (entry.isSymbolicLink()) continue;
    const kind = kindOf(path, home);
    // A package may well have a directory called `credentials`.
    const isSecret = entry.isDirectory() ? kind === 'credential-file' : kind !== undefined || !entry.isFile();
    if (isSecret || isPrivateSetting(path)) {
      found.hidden.push(path);
      continue;
    }
    if (entry.isDirectory() && depth > 0 && !NOT_SEARCHED.test(path)) search(path, home, depth - 1, found);
  }
  return found;
}

/** Root would read the passwords that a system keeps in /etc, under names that no list could cover. */
function isPrivateSetting(path: string): boolean {
  if (!/^(?:\/private)?\/etc\//.test(path)) return false;
  const mode = lstatSync(toBytes(path), { throwIfNoEntry: false })?.mode ?? 0;
  return (mode & constants.S_IROTH) === 0 || path === '/etc/environment';
}

export function kindOf(path: string, home: string): ReturnType<typeof credentialKind> {
  const spelled = path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  return credentialKind(spelled.toLowerCase());
}
