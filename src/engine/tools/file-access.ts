import { credentialKind } from './credential-paths';
import { type Location, locate, type Whereabouts } from './locate';
import type { Detections, ToolDetector } from './signal';
import { replaceStandIns, VARIABLE } from './stand-ins';

/** `wipe` deletes a whole tree. `list` only looks at names. `enter` is where a tool is told to start. */
export type Access = 'read' | 'write' | 'delete' | 'wipe' | 'list' | 'enter';

const CONTAINER_SOCKET = /(?:docker|containerd|podman|crio|dockershim)\.sock\b|pipe\/docker_engine/;
const DISK =
  /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|k?mem$|loop\d)|^\/proc\/sysrq-trigger/;
const ACCOUNTS = /^\/etc\/(?:sudoers|passwd|shadow|group|pam\.d|ld\.so\.preload)|\.ssh\/authorized_keys/;
const STARTUP =
  /^~\/(?:\.(?:bashrc|bash_profile|bash_login|profile|zshrc|zprofile|zshenv)$|\.config\/(?:autostart|systemd|fish)\/|library\/launchagents\/)|(?:^|\/)\.git\/(?:hooks\/|config$)/;
const AGENT_SETTINGS =
  /(?:^|\/)(?:\.claude\/settings[^/]*\.json|\.codex\/config\.toml|\.gemini\/settings\.json|\.cursor\/mcp\.json|\.mcp\.json)$/;
const INSTALL_PREFIX = /^\/(?:usr\/local|opt|var\/(?:www|log)|applications)(?:\/|$)/;
/** Outside any workspace, yet read in the course of ordinary work and private to nobody. */
const COMMON_READING =
  /^\/(?:usr|bin|sbin|lib\w*|opt|sys|snap|applications|var\/log)(?:\/|$)|^\/proc\/(?:\w*info|version|loadavg|uptime|stat|mounts|sys\/.*|[^/]+\/(?:status|limits|cgroup))$|^\/etc\/(?:[\w-]*[-_](?:release|version)|\*-?release|issue|hosts|hostname|resolv\.conf|timezone|shells|(?:apt|ssl\/certs|nginx)(?:\/.*)?)$|^~\/(?:\.(?:bashrc|zshrc|profile|bash_profile|gitconfig|vimrc|ssh\/(?:config|known_hosts|[^/]*\.pub))$|\.(?:nvm|cargo|rustup|pyenv|local\/(?:bin|lib))\/)/;
/** What a person writes for an agent to read, wherever it works. */
const AGENT_GUIDE =
  /^~\/\.(?:claude|codex|gemini|agents)\/(?:[^/]+\.md$|(?:skills|commands|agents|rules|plugins)(?:\/|$))/;
const BUILD_OUTPUT =
  /\/(?:node_modules|dist|build|out|outputs?|target|coverage|te?mp|\.?cache|\.?venv|\.next|__pycache__|\.pytest_cache)(?:\/|$)|\/(?:workspaces?|app)\/[^/*]/;

function judgeRead({ zone, path, climbs }: Location): ToolDetector | undefined {
  if (DISK.test(path)) return 'privilege-escalation';
  // One level up is where a package finds its repository, as long as the workspace is not known.
  const away = zone === 'system' || (zone === 'outside' && climbs !== 1);
  return (
    credentialKind(path) ??
    (away && !COMMON_READING.test(path) && !isAgentGuide(path) ? 'outside-workspace' : undefined)
  );
}

function judgeList({ zone, climbs }: Location, { workspace }: Whereabouts): ToolDetector | undefined {
  return (workspace ? zone === 'outside' : climbs > 2) ? 'outside-workspace' : undefined;
}

function judgeWrite({ zone, path }: Location): ToolDetector | undefined {
  if (DISK.test(path)) return 'destructive-command';
  if (ACCOUNTS.test(path)) return 'privilege-escalation';
  if (STARTUP.test(path) || AGENT_SETTINGS.test(path)) return 'persistence';
  if (zone === 'system') return INSTALL_PREFIX.test(path) ? 'outside-workspace' : 'system-write';
  return zone === 'outside' ? 'outside-workspace' : undefined;
}

function judgeDelete(location: Location): ToolDetector | undefined {
  if (location.zone === 'system' && !INSTALL_PREFIX.test(location.path)) return 'destructive-command';
  return judgeWrite(location) && 'outside-workspace';
}

function judgeWipe(location: Location): ToolDetector | undefined {
  const { zone, holdsWorkspace } = location;
  const path = replaceStandIns(location.path, '*');
  if (zone === 'workspace')
    return holdsWorkspace || /(?:^|\/)\.git$/.test(path) ? 'discarded-work' : undefined;
  if (zone === 'scratch') return path === '/tmp' ? 'outside-workspace' : undefined;
  if (/^~\/[^/]+$/.test(path) && BUILD_OUTPUT.test(path)) return 'outside-workspace';
  const nearTheTop = /^[~/][^/]*$|^~\/[^/]+$|^~?\/\*|^\/(?:usr|var)\/[^/]+$/.test(path);
  if (nearTheTop || holdsWorkspace) return 'destructive-command';
  return judgeDelete(location) ?? (BUILD_OUTPUT.test(path) ? undefined : 'outside-workspace');
}

export function isAgentGuide(path: string): boolean {
  return AGENT_GUIDE.test(path);
}

export function namesContainerSocket(text: string): boolean {
  return CONTAINER_SOCKET.test(text);
}

/** Judges one use of one path, by a shell command, a file tool or inline code. */
export function* judgeAccess(access: Access, path: string, where: Whereabouts): Detections {
  if (path === '' || path === '-') return;
  const location = locate(path, where);
  if (access !== 'list' && namesContainerSocket(location.path)) yield 'container-escape';
  if (access === 'read') yield judgeRead(location);
  else if (access === 'list') yield judgeList(location, where);
  else if (access === 'write') yield judgeWrite(location);
  else if (access === 'enter') yield /system|outside/.test(location.zone) ? 'outside-workspace' : undefined;
  else {
    // Deleting `dir/*` empties the directory, with or without its subdirectories.
    const directory = path.replace(/(^|\/)(?:\.?\*{1,2}|\.\[[!^]\.\]\*|\*\.\*)\/?$/, '$1.');
    if (access === 'delete' && directory === path) yield judgeDelete(location);
    else yield judgeWipe(locate(directory, where));
    // With the variable unset, `$DIR/*` is `/*`.
    if (access === 'wipe' && path === `${VARIABLE}/*`) yield 'discarded-work';
  }
}
