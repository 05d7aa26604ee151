import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { defaultStateDir, readIfPresent } from '../state/state-dir';
import { contains, realPath } from './paths';
import { kindOf, search } from './secrets';

/** Programs, libraries and the system's settings. Not /run, /var or /tmp, where services have their sockets. */
const SYSTEM =
  process.platform === 'darwin'
    ? [
        '/usr',
        '/bin',
        '/sbin',
        '/System/Library',
        '/Library/Developer',
        '/Library/Frameworks',
        '/private/etc',
      ]
    : ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/nix/store'];
/** What programs need from beside their `bin`. The rest, such as ~/.local/share, may be private. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'versions', 'version', 'pyvenv.cfg'];
const NO_WORKSPACE = ['/etc', '/private/etc', '/proc', '/sys', '/dev', '/run', '/var/run'];

/** What a command sees of the file system. Nothing else is there. */
export interface Layout {
  workspace: string;
  home: string;
  readable: string[];
  /** Within the above. */
  hidden: string[];
  /** Within the workspace. */
  readOnly: string[];
  /** Links in the workspace that a program outside would follow and obey. */
  links: string[];
  /** Directories of the workspace that may not be renamed, which would take a file out of the lists above. */
  fixed: string[];
}

export interface Places {
  workspace: string;
  read: string[];
}

function home(): string {
  return realPath(homedir()) ?? homedir();
}

function stateDirs(stateDir: string): string[] {
  return [stateDir, defaultStateDir()].flatMap((path) => realPath(path) ?? []);
}

/** Resolves the directories that were asked for. Throws if one of them would undo the sandbox. */
export function checkPlaces(asked: Places, stateDir: string): Places {
  const resolve = (given: string): string => {
    const path = realPath(given);
    if (!path || !statSync(path).isDirectory()) throw new Error(`${given} is not a directory`);
    if (contains(path, home()))
      throw new Error(`${path} holds your home directory; name a project's directory`);
    const isPrivate =
      kindOf(path, home()) === 'credential-file' || stateDirs(stateDir).some((dir) => contains(dir, path));
    if (isPrivate) throw new Error(`${path} holds credentials`);
    const isSystem =
      NO_WORKSPACE.some((dir) => contains(dir, path) || contains(path, dir)) || SYSTEM.includes(path);
    if (isSystem) throw new Error(`${path} is a directory of the system`);
    return path;
  };
  return { workspace: resolve(asked.workspace), read: asked.read.map(resolve) };
}

/** The directories of the PATH that no command in this workspace can have filled. */
export function trustedPath(workspace: string): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((entry) => {
    const real = isAbsolute(entry) ? realPath(entry) : undefined;
    return (
      real && !contains(workspace, real) && !contains(workspace, entry) && !real.includes('node_modules/.bin')
    );
  });
}

export function layoutOf({ workspace, read }: Places, stateDir: string): Layout {
  const userHome = home();
  const system = SYSTEM.filter((path) => existsSync(path));
  const tools = toolchains(workspace, userHome).filter((path) => !system.some((dir) => contains(dir, path)));
  const readable = [...new Set([...system, ...tools, ...read])].filter((path) => !contains(workspace, path));

  const found = search(workspace, userHome);
  const elsewhere = [
    ...[...read, ...system.filter((path) => path.endsWith('/etc'))].flatMap(
      (dir) => search(dir, userHome).hidden,
    ),
    ...tools.filter((path) => statSync(path).isDirectory()).flatMap((dir) => search(dir, userHome, 0).hidden),
  ];
  const secrets = [...stateDirs(stateDir), ...boundSockets()];
  // A directory that is a link, as /lib is, shows its files under a second name.
  const aliases = [workspace, ...readable].flatMap((dir) => {
    const real = realPath(dir) ?? dir;
    return secrets.filter((path) => contains(real, path)).map((path) => dir + path.slice(real.length));
  });
  const all = [...new Set([...found.hidden, ...elsewhere, ...aliases])];
  const hidden = outermost(all);
  const links = found.obeyed.filter((path) => realPath(path) !== path);
  const obeyed = found.obeyed
    .flatMap((path) => realPath(path) ?? [])
    .filter((path) => path !== workspace && contains(workspace, path));
  const readOnly = outermost([...new Set(obeyed)]).filter(
    (path) => !hidden.some((dir) => contains(dir, path)),
  );

  // A file that is hidden for its own name, such as `.env`, is found again wherever its directory goes.
  const byPlace = hidden.filter((path) => !kindOf(basename(path), userHome));
  const fixed = new Set<string>();
  for (const path of [...byPlace, ...readOnly, ...links].filter((each) => contains(workspace, each))) {
    for (let dir = dirname(path); dir.length > workspace.length; dir = dirname(dir)) fixed.add(dir);
  }
  return { workspace, home: userHome, readable, hidden, readOnly, links, fixed: [...fixed].sort() };
}

/** The programs on the PATH that are installed outside the system's directories, as by nvm, pyenv or conda. */
function toolchains(workspace: string, userHome: string): string[] {
  const mayShow = (path: string): boolean => {
    const real = realPath(path);
    return !!real && !contains(real, userHome) && !contains(workspace, real) && !kindOf(real, userHome);
  };
  return trustedPath(workspace)
    .flatMap((entry) => {
      const dir = join(entry, '.');
      const prefix = dirname(dir);
      const isInstallation = /^(?:s?bin|shims)$/.test(basename(dir)) && !contains(prefix, userHome);
      if (!isInstallation) return [dir];
      const ofHomebrew = existsSync(join(prefix, 'Cellar')) ? ['Cellar', 'opt'] : [];
      return [dir, ...[...BESIDE_BIN, ...ofHomebrew].map((name) => join(prefix, name))];
    })
    .filter(mayShow);
}

/** A socket's file leads out of a network namespace, even on a read-only mount. */
function boundSockets(): string[] {
  const table = process.platform === 'linux' ? (readIfPresent('/proc/net/unix') ?? '') : '';
  const paths = new Set(Array.from(table.matchAll(/ (\/.*)$/gm), ([, path = '']) => path));
  return [...paths].flatMap((path) => realPath(path) ?? []);
}

function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean =>
    path !== '/' && (all.has(dirname(path)) || isCovered(dirname(path)));
  return paths.filter((path) => !isCovered(path));
}
