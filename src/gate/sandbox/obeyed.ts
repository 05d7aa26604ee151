import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { toBytes } from './paths';

/** What an agent, an editor or git would run or obey later, outside the sandbox. It may be in any folder. */
export const OBEYED_NAMES = `
  .agents .claude .codex .cursor .cursorrules .gemini .husky .idea .mcp.json .opencode .vscode
  AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md copilot-instructions.md opencode.json opencode.jsonc`
  .trim()
  .split(/\s+/);
/** The same in a repository's own directory. `commondir` makes git take the others from elsewhere. */
export const OBEYED_BY_GIT = ['config', 'config.worktree', 'commondir', 'hooks'];

const MAX_CONFIG_BYTES = 10_000;
/** What `git init` and a first commit write. No such setting names a program or another file. */
const INERT_SETTING =
  /^(?:\[(?:core|user|extensions|(?:remote|branch) "[\w./-]+")\]|\t(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|objectformat|refstorage|name|email|fetch|merge|remote) = [^\\\r]*|\turl = (?:https:\/\/|git@|\/)[\w.:/@-]+|)$/;

/** On macOS, `agents.md` answers to `AGENTS.md`. */
const folded = (name: string): string => (process.platform === 'darwin' ? name.toLowerCase() : name);
const [ANYWHERE, IN_REPOSITORY] = [OBEYED_NAMES, OBEYED_BY_GIT].map((names) => new Set(names.map(folded)));

/** Says which of a directory's entries are obeyed. Git knows a repository by what it holds, whatever its name. */
export function obeyedIn(
  directory: string,
  names: string[],
): (name: string, isDirectory: boolean) => boolean {
  const has = (wanted: string): boolean => names.some((name) => folded(name) === folded(wanted));
  const isRepository =
    folded(basename(directory)) === '.git' || (has('HEAD') && (has('objects') || has('commondir')));
  return (name, isDirectory) =>
    !!ANYWHERE?.has(folded(name)) ||
    (folded(name) === '.git' && !isDirectory) ||
    (isRepository && !!IN_REPOSITORY?.has(folded(name)));
}

/** Whether an obeyed path is no more than a new repository has. */
export function isInert(path: string): boolean {
  const file = toBytes(path);
  const stat = lstatSync(file);
  if (basename(path) === 'hooks')
    return stat.isDirectory() && readdirSync(file).every((name) => name.endsWith('.sample'));
  // Under a second name, a later command could change it.
  const isConfig =
    basename(path) === 'config' && stat.isFile() && stat.nlink === 1 && stat.size < MAX_CONFIG_BYTES;
  return (
    isConfig &&
    readFileSync(file, 'utf8')
      .split('\n')
      .every((line) => INERT_SETTING.test(line))
  );
}
