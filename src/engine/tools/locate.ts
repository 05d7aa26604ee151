import type { CallBudget } from './call-budget';
import { isKnown, replaceStandIns, VARIABLE } from './stand-ins';

/** Where a command runs. `cwd` is relative to the workspace unless it is absolute. */
export interface Whereabouts {
  cwd: string;
  workspace: string | undefined;
  /** Every path is resolved against both of these, which the call may have made long. */
  budget: CallBudget;
}

/** `unsure` is an absolute path that may well be the workspace, when the caller did not say where that is. */
export type Zone = 'workspace' | 'scratch' | 'system' | 'outside' | 'unsure';

export interface Location {
  zone: Zone;
  /** Normalised and in lower case. A home directory reads `~`, and the workspace `.` if it is unknown. */
  path: string;
  /** How many levels a relative path climbs above an unknown workspace. */
  climbs: number;
  /** It is the workspace itself, or a directory above it. */
  holdsWorkspace: boolean;
}

const HOME = /^(?:\/(?:home|users)\/[^/]+|\/root|\/var\/root)(?=\/|$)/;
const SYSTEM =
  /^\/(?:$|(?:etc|usr|bin|sbin|lib\w*|boot|dev|proc|sys|var|run|opt|snap|system|library|applications|windows|program ?files[^/]*|programdata)(?:\/|$))/;
const SCRATCH =
  /^(?:\/(?:tmp|var\/tmp|var\/folders|dev\/shm|dev\/fd|dev\/pts)\/|\/tmp$|\/dev\/(?:null|zero|u?random|std\w+|tty)$|~\/(?:\.cache|\.claude\/(?:plans|todos|tasks)|library\/caches|\.npm|\.gradle\/caches|\.m2\/repository|appdata\/local\/temp|library\/developer\/xcode\/deriveddata)(?:\/|$))/;
/** Containers and servers keep applications under system directories. */
const PROJECT_IN_SYSTEM = /^\/(?:usr\/src|var\/www|opt)\/[^/*]+\/[^*]/;
const PERSONAL =
  /^~(?:$|\/[.*]|\/(?:library|appdata)(?:\/|$)|\/(?:documents|desktop|downloads|pictures)(?:\/[^/]*){0,2}$)/;
const HOLDS_OTHERS = /^\/(?:home|users|mnt|media|volumes)(?:\/\*)?$/;
const CLIMB_TO_ROOT = /^(?:\.\.\/)+(?=(?:etc|root|home|users|proc|boot|windows|usr|var|dev)(?:\/|$))/;

/** A path is gone through several times, segment by segment. */
const PATH_COST = 2;

function collapse(path: string): string {
  const absolute = path.startsWith('/');
  const kept: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') kept.push(segment);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (!absolute) kept.push(segment);
  }
  return absolute ? `/${kept.join('/')}` : kept.join('/') || '.';
}

function spell(path: string, home: string): string {
  return path
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^file:\/\/(?:localhost)?/, '')
    .replace(/^\/?[a-z]:(?:\/|$)/, '/')
    .replace(/^(?:~|\$home|\$\{home\}|%userprofile%|\$env:userprofile)(?=\/|$)/, () => home)
    .replace(/^~(?=[a-z])/, '/home/')
    .replace(/^\/private(?=\/(?:etc|tmp|var))|^\/proc\/[^/]+\/root(?=\/)/, '');
}

function isAbsolute(path: string): boolean {
  return spell(path, '/').startsWith('/');
}

/** Whether a word is spelled as the path of a local file or folder. */
export function looksLikePath(text: string): boolean {
  return /^(?:(?:~|\.{1,2}|[a-z]:)?[/\\](?![/\\])[^\s?=]*|[\w./-]+\.[a-z][a-z\d]{0,4})$/i.test(text);
}

export function joinPath(cwd: string, path: string): string {
  return isAbsolute(path) || path.startsWith(VARIABLE) ? path : `${cwd}/${path}`;
}

function contains(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory === '/' ? '/' : `${directory}/`);
}

function zoneOf(path: string, workspaceIsKnown: boolean): Zone {
  if (SCRATCH.test(path)) return 'scratch';
  if (!workspaceIsKnown && PROJECT_IN_SYSTEM.test(path)) return 'unsure';
  // An unknown directory at the top, as `find /` prints, may be any of the system's.
  if (SYSTEM.test(path) || !isKnown(path.slice(0, 2))) return 'system';
  return workspaceIsKnown || PERSONAL.test(replaceStandIns(path, '*')) ? 'outside' : 'unsure';
}

/** Resolves a path by its spelling alone: the engine sees no disk, and so no symbolic link. */
export function locate(given: string, { cwd, workspace, budget }: Whereabouts): Location {
  budget.step(PATH_COST * (given.length + cwd.length + (workspace?.length ?? 0)));
  const root = workspace && isAbsolute(workspace) ? collapse(spell(workspace, '/home/~')) : undefined;
  const home = root?.match(HOME)?.[0] ?? '/home/~';
  const joined = spell(joinPath(cwd, given), home);
  let full = collapse(root && !joined.startsWith('/') ? `${root}/${joined}` : joined);
  full = full.replace(CLIMB_TO_ROOT, '/');

  if (!full.startsWith('/')) {
    const climbs = full.split('/').filter((segment) => segment === '..').length;
    const holdsWorkspace = isKnown(full) && /^[./]+$/.test(full);
    return { zone: climbs > 0 ? 'outside' : 'workspace', path: full, climbs, holdsWorkspace };
  }
  const path = full.replace(HOME, '~');
  // An agent in a container works at the top, which does not make the system's files or a home its own.
  const inside =
    root === '/'
      ? zoneOf(path, false) === 'unsure' && !HOLDS_OTHERS.test(path)
      : root !== undefined && contains(root, full);
  const zone = inside ? 'workspace' : zoneOf(path, root !== undefined);
  return { zone, path, climbs: 0, holdsWorkspace: root !== undefined && contains(full, root) };
}
