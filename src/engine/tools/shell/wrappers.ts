import { holdsText } from '../../text-search';
import { type CallBudget, lengthOf } from '../call-budget';
import { windowsCommands } from '../powershell';
import { COMPUTED } from '../stand-ins';
import { hasOption, type Invocation, names, optionValues, parseArguments } from './invocation';

/** What a program goes on to run. */
export interface Launch {
  /** Commands as lists of words. */
  commands?: string[][];
  /** Shell source. */
  scripts?: string[];
  /** Source in another language. */
  code?: string[];
  /** Text that is typed into a terminal, or that may be PowerShell. A syntax error in it is no fault. */
  keys?: string[];
  /** A file that is run as a program. */
  file?: string;
  /** `$0`, `$1` and so on, for `scripts`. */
  parameters?: string[];
  /** The source comes through a pipe, not from the command line. */
  piped?: boolean;
}

const SHELLS = names('sh bash zsh dash ksh ash fish csh tcsh mksh rbash');
const INTERPRETER = /^(?:python[\d.]*|pypy3?|node(?:js)?|deno|bun|perl|ruby|php|lua|rscript|osascript|tsx)$/;

/** Programs that run the rest of their arguments: their options with a value, and their own operands. */
const WRAPPERS = new Map<string, [valued: string, operands?: number]>([
  ['sudo', ['-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir']],
  ['doas', ['-u -C']],
  ['pkexec', ['--user']],
  ['run0', ['-u --user']],
  ['env', ['-u -C -S --unset --chdir --split-string']],
  ['exec', ['-a']],
  ['nice', ['-n --adjustment']],
  ['ionice', ['-c -n']],
  ['time', ['-f -o']],
  ['timeout', ['-s -k --signal --kill-after', 1]],
  ['stdbuf', ['-i -o -e']],
  ['strace', ['-e -o -p -s']],
  ['flock', ['-w -E', 1]],
  ['chroot', ['', 1]],
  ['taskset', ['', 1]],
  ['chrt', ['', 1]],
  ['nsenter', ['-t --target']],
  ['npx', ['-p --package -c --call']],
  ['sshpass', ['-p -f']],
]);
/** Wrappers with neither. */
const PLAIN_WRAPPERS = names(`command builtin nohup setsid busybox toybox unshare caffeinate unbuffer xvfb-run
  proxychains proxychains4 torsocks bunx pnpx uvx cross-env systemd-run wsl fakeroot`);

/** Programs whose `run` or `exec` subcommand is a wrapper. */
const RUNNERS = names('uv poetry pipenv pdm pipx conda mamba micromamba bundle npm pnpm yarn');
export const SSH_VALUED = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w';
export const GIT_VALUED = '-C -c --git-dir --work-tree';
export const CONTAINER_VALUED = `-v --volume --mount -e --env --env-file -p --publish -w --workdir -u --user --name
  --network --net --entrypoint --platform --cap-add --security-opt --device --pid --ipc --userns -l --label
  -m --memory --cpus --gpus --restart -h --hostname --add-host --shm-size`;

export function isShell(program: string): boolean {
  return SHELLS.has(program);
}

function isStandardInput(file: string | undefined): boolean {
  return file === undefined || /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/.test(file);
}

function launchOfShell({ args, stdin }: Invocation): Launch {
  const parsed = parseArguments(
    args.map((arg) => arg.replace(/^\+(?=\w$)/, '-')),
    '-o -O --rcfile',
    true,
  );
  const [first, ...parameters] = parsed.operands;
  if (hasOption(parsed, '-c')) return { scripts: [first ?? ''], parameters };
  if (hasOption(parsed, '-n --version')) return {};
  return hasOption(parsed, '-s') || isStandardInput(first)
    ? { scripts: [stdin], piped: true }
    : { file: first };
}

function launchOfInterpreter({ program, args, stdin }: Invocation): Launch {
  const inline = program === 'php' ? '-r' : program.startsWith('py') ? '-c' : '-e -E --eval --print';
  const parsed = parseArguments(args, `${inline} -m -M -W -X -I -r --require --import`, true);
  const [first, second] = parsed.operands;
  const code = optionValues(parsed, inline);
  // In these languages, backticks run a shell command.
  const quoted = /^(?:perl|ruby|php)$/.test(program) ? code.join('\n').split('`') : [];
  if (code.length > 0) return { code, scripts: quoted.slice(0, -1).filter((_part, at) => at % 2 === 1) };
  if (program.startsWith('node') && hasOption(parsed, '-p')) return { code: [first ?? ''] };
  if (first === 'eval') return { code: [second ?? ''] };
  if (hasOption(parsed, '-m')) return {};
  const file = first === 'run' ? second : first;
  return isStandardInput(file) ? { code: [stdin], piped: true } : { file };
}

/** A path for what `find` would print: `find . -name x` gives `./…/x`, and a bare `find .` gives `.`. */
export function foundPaths({ args, where }: Invocation): string[] {
  const rest = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const firstTest = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? rest : rest.slice(0, firstTest);
  const wanted = rest.filter((_, at) => /^-i?name$/.test(rest[at - 1] ?? '') && rest[at] !== '*');
  const filtered = rest.some((arg) =>
    /^-(?:i?(?:path|regex)|[amc](?:time|min)|newer|size|empty|user)$/.test(arg),
  );
  const endings =
    wanted.length > 0 ? wanted.map((name) => `/${COMPUTED}/${name}`) : [filtered ? `/${COMPUTED}` : '/*'];
  where.budget.step(
    lengthOf(roots) * endings.length + lengthOf(endings) * roots.length,
    roots.length * endings.length,
  );
  return (roots.length > 0 ? roots : ['.']).flatMap((root) => endings.map((ending) => root + ending));
}

/** `word` with `text` in place of each `marker`. */
function filledIn(word: string, marker: string, text: string, budget: CallBudget): string {
  budget.search(word, marker);
  const around = word.split(marker);
  budget.step(word.length + (around.length - 1) * text.length, around.length);
  return around.join(text);
}

function launchOfFind(invocation: Invocation): Launch {
  const { args, where } = invocation;
  const found = foundPaths(invocation);
  const commands: string[][] = args.includes('-delete') ? [['rm', '-r', '--', ...found]] : [];
  let command: string[] | undefined;
  for (const arg of args) {
    if (command && (arg === ';' || arg === '+')) command = undefined;
    else if (command) {
      for (const path of arg.includes('{}') ? found : [''])
        command.push(filledIn(arg, '{}', path, where.budget));
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(arg)) {
      command = [];
      commands.push(command);
    }
  }
  return { commands };
}

function launchOfXargs({ args, stdin, where }: Invocation): Launch {
  const parsed = parseArguments(args, '-I -n -P -L -d -s -a -E -j --max-args --max-procs --delimiter', true);
  const marker = optionValues(parsed, '-I')[0] || '{}';
  const input = stdin.trim() || COMPUTED;
  const words = parsed.operands.filter((word) => word !== ':::');
  if (words.some((word) => holdsText(word, marker))) {
    const lines = [...new Set(input.split('\n'))];
    return { commands: lines.map((line) => words.map((word) => filledIn(word, marker, line, where.budget))) };
  }
  const items = hasOption(parsed, '-0 -d') ? input.split('\n') : input.split(/\s+/);
  return { commands: [[...(words.length > 0 ? words : ['echo']), ...items]] };
}

function launchOfWrapper({ program, args }: Invocation, valued: string, skipped = 0): Launch {
  const parsed = parseArguments(args, valued, true);
  if (program === 'command' && hasOption(parsed, '-v -V')) return {};
  const rest = parsed.operands.slice(skipped);
  const start = rest.findIndex((word) => !/^(?:\w+=|-$)/.test(word));
  const command = start < 0 ? [] : rest.slice(start);
  if (command[0] === '-c') return { scripts: command.slice(1, 2) };
  const split = optionValues(
    parsed,
    program === 'env' ? '-S --split-string' : program === 'npx' ? '-c --call' : '',
  );
  if (split.length > 0) return { scripts: [[...split, ...command].join(' ')] };
  const opensShell = command.length === 0 && program === 'sudo' && hasOption(parsed, '-s -i');
  return { commands: [opensShell ? ['sh'] : command] };
}

function launchOfPowerShell({ args, stdin, where }: Invocation): Launch {
  const at = args.findIndex((arg) => /^(?:-c(?:om\w*)?|\/[ck])$/i.test(arg));
  const source = (at < 0 ? args : args.slice(at + 1)).join(' ');
  return args.length === 0 || source === '-'
    ? { code: [stdin], piped: true }
    : { code: [source], commands: windowsCommands(source, where.budget) };
}

function launchOfGit({ args }: Invocation): Launch {
  const parsed = parseArguments(args, GIT_VALUED, true);
  const [subcommand, ...rest] = parsed.operands;
  const settings = [...optionValues(parsed, '-c'), subcommand === 'config' ? rest.slice(-2).join('=') : ''];
  const hooks = settings.map(
    (setting) => /^(?:core\.(?:pager|editor|sshcommand|fsmonitor)=|alias\.[^=]*=!)(.*)/is.exec(setting)?.[1],
  );
  const rebased = subcommand === 'rebase' ? optionValues(parseArguments(rest, '-x --exec'), '-x --exec') : [];
  const each = subcommand === 'submodule' && rest[0] === 'foreach' ? rest.slice(-1) : [];
  return { scripts: [...hooks.filter((hook) => hook !== undefined), ...rebased, ...each] };
}

/** The commands of `print | "…"` and `"…" | getline`. */
function awkPipes(program: string): string[] {
  const strings = program.matchAll(/((?<!\|)\|&? ?)?"((?:[^"\\]|\\.){0,4000})"( ?\|&? ?getline)?/g);
  return [...strings].flatMap(([, to, text = '', from]) => (to || from ? text : []));
}

/** GNU sed's `e` runs the rest of its line. */
function launchOfSed(args: readonly string[]): Launch {
  const scripts = args.flatMap((arg) => /(?:^|; ?)[\d$,]{0,20}e (.+)/m.exec(arg)?.[1] ?? []);
  return scripts.length > 0 ? { keys: scripts } : {};
}

/** Sees through a program that only starts another. */
export function launchOf(invocation: Invocation): Launch {
  const { program, args, stdin } = invocation;
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return launchOfWrapper(invocation, ...wrapper);
  if (PLAIN_WRAPPERS.has(program)) return launchOfWrapper(invocation, '');
  if (isShell(program)) return launchOfShell(invocation);
  if (INTERPRETER.test(program)) return launchOfInterpreter(invocation);
  if (RUNNERS.has(program) && /^(?:run|exec|dlx)$/.test(args[0] ?? '')) {
    return { commands: [parseArguments(args.slice(1), '-n -p --with --python', true).operands] };
  }
  switch (program) {
    case 'eval':
      return { scripts: [args.join(' ')] };
    case 'source':
    case '.':
      return isStandardInput(args[0]) ? { scripts: [stdin], piped: true } : { file: args[0] };
    case 'trap':
      return { scripts: args.slice(0, 1) };
    case 'watch':
      return { scripts: [parseArguments(args, '-n --interval', true).operands.join(' ')] };
    case 'su':
    case 'runuser':
    case 'script':
    case 'sg':
      return { scripts: optionValues(parseArguments(args, '-c --command'), '-c --command') };
    case 'at':
    case 'batch':
      return { scripts: [stdin], piped: true };
    case 'tmux':
    case 'screen':
      return {
        [args.some((arg) => /^(?:send|send-keys|stuff)$/.test(arg)) ? 'keys' : 'scripts']: args.filter(
          (arg) => arg.includes(' '),
        ),
      };
    case 'ssh':
      return { scripts: [parseArguments(args, SSH_VALUED, true).operands.slice(1).join(' ')] };
    case 'tar':
      return {
        scripts: args.flatMap((arg) => /^--(?:checkpoint-action=exec|to-command)=(.*)/s.exec(arg)?.[1] ?? []),
      };
    case 'awk':
    case 'gawk':
      return { code: args.filter((arg) => arg.includes('system')), scripts: args.flatMap(awkPipes) };
    case 'sed':
      return launchOfSed(args);
    case 'iex':
    case 'invoke-expression':
      return { code: [stdin, ...args] };
    case 'powershell':
    case 'pwsh':
    case 'cmd':
      return launchOfPowerShell(invocation);
    case 'find':
      return launchOfFind(invocation);
    case 'xargs':
    case 'parallel':
      return launchOfXargs(invocation);
    case 'git':
      return launchOfGit(invocation);
    default:
      return invocation.path.includes('/') ? { file: invocation.path } : {};
  }
}
