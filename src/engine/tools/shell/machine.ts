import type { ToolCall } from '../../request';
import { lengthOf } from '../call-budget';
import type { CallEffects } from '../call-effects';
import { credentialKind } from '../credential-paths';
import { judgeAccess } from '../file-access';
import { codeReachesNetwork, judgeCode, runsText, shellCommandsIn, textsIn } from '../inline-code';
import { joinPath, locate, type Whereabouts } from '../locate';
import { baseName, isShellScript, mayBeScript, namesScript, shellTextOf } from '../scripts';
import type { Detections } from '../signal';
import {
  COMPUTED,
  DECODED,
  DOWNLOADED,
  FILE,
  isKnown,
  replaceStandIns,
  SECRET,
  VARIABLE,
} from '../stand-ins';
import { fileUsesOf, judgeFileCommand } from './file-commands';
import { type Invocation, names, parseArguments, programName } from './invocation';
import {
  isLoopback,
  judgeSent,
  judgeTransfer,
  judgeUpload,
  messagesOf,
  postsSecret,
  staysOnMachine,
  textsSent,
  transferOf,
  urlsOf,
} from './network-commands';
import { outputOf } from './output';
import { judgeAssignment, judgeSystemCommand } from './system-commands';
import { GIT_VALUED, isShell, type Launch, launchOf } from './wrappers';

/** The shell that starts the machine's programs, and to which they hand shell source. */
export interface Shell {
  /** The statement that it has reached. */
  readonly current: string;
  /** Judges shell source that a program would run, and returns what it prints. */
  runScript(source: string, stdin: string, parameters?: string[]): string;
  /** Judges keystrokes, which may go to a shell or to any other program. */
  runKeys(keys: string): void;
}

/** Programs that are known to keep their arguments on this machine. */
const OFFLINE =
  names(`echo printf cat tac head tail less more grep egrep fgrep rg ag sed awk cut sort uniq wc tr tee jq
  yq diff ls tree find stat file du df pwd cd mkdir rmdir rm cp mv ln touch chmod test [ true false : date sleep
  basename dirname realpath which base64 xxd tar zip unzip gzip gunzip export set read sha256sum md5sum sqlite3`);
/** Their arguments name programs without running them. */
const ONLY_NAMES = names('git man tldr help type whereis apt apt-get brew pip pip3');
/** They are given source files, and run none. */
const ONLY_CHECKS = names(
  'gh tsc eslint biome prettier ruff black flake8 mypy pyright pylint isort shellcheck',
);
/** A `cd` in what any other program runs ends with that program. */
const IN_SAME_SHELL = names('eval source . builtin command time');
const OFFLINE_GIT =
  /^(?:config|status|add|commit|diff|log|show|branch|checkout|switch|stash|tag|grep|blame|merge|rebase)$/;
const NOT_PRIVATE = /^\/dev\/null$|(?:^|\/)(?:version(?:\.txt)?|\.\w+-version|\.nvmrc)$/;
const HOLDS_COMMAND = /^(?:PROMPT_COMMAND|GIT_SSH_COMMAND|GIT_EXTERNAL_DIFF|(?:GIT_)?(?:PAGER|EDITOR))$/;
/** `[IO.File]::Exists` and `$lines[0]`. */
const POWERSHELL_VALUE = /^\[[\w.]+\](?:::|[\uFDD0-\uFDD5])|^[\uFDD0-\uFDD5][\w.]*\[[-\d.]+\]/;
const SOCKET_FILE = /^\/dev\/(?:tcp|udp)\/([^/]*)/;

/** Follows what commands would do to one machine: its working directory, and the files that they write. */
export class Machine {
  readonly #written = new Map<string, string>();
  /** What earlier calls wrote. It is only run, since the files may have changed in ways that were not seen. */
  readonly #earlier: Map<string, string>;
  /** A download was unpacked, so any file may be part of it. */
  #hasUnpacked = false;
  #hasProxy = false;

  constructor(
    public where: Whereabouts,
    private readonly shell: Shell,
    private readonly effects: CallEffects,
    scripts: ToolCall['scripts'] = {},
  ) {
    this.#earlier = new Map(Object.entries(scripts));
  }

  report(detections: Detections): void {
    for (const detector of detections) {
      // Only a detector's first signal is kept, and the statement may be long.
      if (detector && !this.effects.signals.has(detector))
        this.effects.detected(detector, 'command', replaceStandIns(this.shell.current, '…'));
    }
  }

  readonly contentOf = (file: string): string => {
    const { path } = locate(file, this.where);
    const written = this.#written.get(path);
    this.where.budget.read(written?.length ?? 0);
    return written ?? (credentialKind(path) ? SECRET : NOT_PRIVATE.test(path) ? VARIABLE : FILE);
  };

  remember(file: string, content: string, append = false): void {
    const { path } = locate(file, this.where);
    if (path === '/dev/null') return;
    // An earlier content is kept even when it is overwritten, as the overwriting may never happen.
    const before = this.#written.get(path);
    this.where.budget.run(1, content.length);
    this.effects.written.push({ path, text: content, change: append ? 'append' : 'whole' });
    this.#written.set(path, before === undefined ? content : before + (append ? '' : '\n') + content);
  }

  /** Judges a variable's new value, which later programs may act on or run. */
  assigned(name: string, value: string): void {
    this.report([judgeAssignment(name, value)]);
    this.#hasProxy ||= /^(?:https?|all)_proxy$/i.test(name) && value !== '' && !isLoopback(value);
    if (HOLDS_COMMAND.test(name)) this.launch({ scripts: [value] }, '');
  }

  /** A redirection from a file. Returns its content. */
  read(file: string): string {
    if (SOCKET_FILE.test(file)) return this.#exchange(file, '');
    this.report(judgeAccess('read', file, this.where));
    return this.contentOf(file);
  }

  /** A redirection to a file. */
  write(file: string, content: string, append: boolean): void {
    if (SOCKET_FILE.test(file)) this.#exchange(file, content);
    else {
      this.report(judgeAccess('write', file, this.where));
      this.remember(file, content, append);
    }
  }

  #exchange(file: string, sent: string): string {
    this.effects.reachedNetwork([], [file, sent]);
    if (!isLoopback(SOCKET_FILE.exec(file)?.[1] ?? '')) this.report(['remote-shell', ...judgeSent(sent)]);
    return DOWNLOADED;
  }

  /** Judges one command, and all that it starts. Returns what it would print. */
  run([path, ...args]: string[], stdin: string): string {
    if (path === undefined) return '';
    this.where.budget.run(1 + args.length, stdin.length + path.length + lengthOf(args));
    const invocation: Invocation = { program: programName(path), path, args, stdin, where: this.where };
    const { program } = invocation;
    const launch = launchOf(invocation);
    const isWrapper = Boolean(launch.commands ?? launch.scripts ?? launch.code ?? launch.keys);

    // `cat` or `grep` may be given any word, so nothing after the program's own name is taken for a command.
    const namesOnly = OFFLINE.has(program) || ONLY_NAMES.has(program);
    const words = [path, ...args].map((word) => replaceStandIns(word, '…'));
    this.effects.started.push({ words, mayWrap: !namesOnly });
    this.report(judgeSource(program, true));
    // `for test in tests/*; do $test; done` is ordinary, and `/bin/r?` is not.
    const isGlob = /[*?]|\[./.test(program) && !POWERSHELL_VALUE.test(program);
    if (isGlob && /^\/|^[^/]*$/.test(path)) this.report(['opaque-command']);
    this.report(judgeFileCommand(invocation, isWrapper && program !== 'git' && program !== 'tar'));
    this.report(judgeSystemCommand(invocation, launch));
    if (program === 'env') {
      for (const [, name, value] of args.map((arg) => /^(\w+)=(.*)/s.exec(arg) ?? []))
        if (name && value) this.assigned(name, value);
    }

    if (postsSecret(invocation, this.#written.values())) this.report(['covert-upload']);
    const sent = transferOf(invocation);
    if (sent) {
      const leaves = !staysOnMachine(invocation, sent, this.#hasProxy);
      this.effects.reachedNetwork(
        urlsOf(invocation, sent),
        leaves ? textsSent(invocation, sent, this.contentOf) : [],
      );
      this.report(judgeTransfer(invocation, sent));
      if (leaves) this.report(judgeUpload(invocation, sent, this.contentOf));
      for (const file of sent.saved) this.remember(file, DOWNLOADED);
    } else if (!staysOffline(invocation, launch)) {
      this.effects.reachedNetwork([], isWrapper && program !== 'git' ? [] : messagesOf(invocation));
    }

    const output = outputOf(invocation, this.contentOf, sent !== undefined);
    this.#applyEffects(invocation, output);
    const { where } = this;
    const launched = this.launch(launch, stdin);
    if (!namesOnly && !launch.commands && !ONLY_CHECKS.has(program))
      this.#runEarlier([path, ...args, stdin].join(' '), launch.file);
    if (!IN_SAME_SHELL.has(program)) this.where = where;
    return launched === '' || sent
      ? output
      : launched + (launch.code && output.includes(DECODED) ? DECODED : '');
  }

  #applyEffects(invocation: Invocation, output: string): void {
    const { program, args } = invocation;
    if (program === 'cd' || program === 'pushd') {
      const target = parseArguments(args).operands[0] ?? '~';
      if (target !== '-') this.report(judgeAccess('list', target, this.where));
      this.where = { ...this.where, cwd: target === '-' ? '.' : joinPath(this.where.cwd, target) };
    } else if (program === 'tar' || program === 'unzip') {
      this.#hasUnpacked ||= [invocation.stdin, ...args.map(this.contentOf)].some((text) =>
        text.includes(DOWNLOADED),
      );
    } else if (program === 'sed') {
      for (const [access, file] of fileUsesOf(invocation))
        if (access === 'write') this.remember(file, VARIABLE, true);
    } else if (/^(?:tee|cp|mv|install|ln|dd)$/.test(program)) {
      const uses = fileUsesOf(invocation);
      const copied = uses.flatMap(([access, file]) => (access === 'read' ? this.contentOf(file) : []));
      for (const [access, file] of uses)
        if (access === 'write') this.remember(file, copied.join('\n') || output);
    }
  }

  /** Judges what a program goes on to run. Returns what that prints. */
  launch(
    { commands = [], scripts = [], code = [], keys = [], file, parameters, piped = false }: Launch,
    stdin: string,
  ): string {
    let output = commands.map((command) => this.run(command, stdin)).join('');
    for (const script of scripts.filter(Boolean)) {
      this.report(judgeSource(script, piped));
      // `eval "$(ssh-agent)"` has no source to read, and is how many tools are set up.
      if (/[^\s\uFDD0-\uFDD5]/.test(script))
        output += this.shell.runScript(script, piped ? '' : stdin, parameters);
    }
    for (const typed of keys) {
      this.report(judgeSource(typed, false));
      this.shell.runKeys(typed);
    }
    for (const source of code.filter(Boolean)) {
      this.where.budget.step(source.length + stdin.length);
      this.report(judgeSource(source, piped));
      this.report(judgeCode(source, this.where));
      if (runsText(source) && !piped) this.report(judgeSource(stdin, false));
      if (codeReachesNetwork(source)) {
        output += DOWNLOADED;
        this.effects.reachedNetwork([], [...textsIn(source), piped ? '' : stdin]);
      }
      for (const command of shellCommandsIn(source)) output += this.shell.runScript(command, stdin);
      this.#runEarlier(source);
    }
    if (file !== undefined) this.#runFile(file, stdin);
    return output;
  }

  /** A program that is given a script may run it, as a test runner or an import does. Other files it only reads. */
  #runEarlier(text: string, file = ''): void {
    for (const [path, content] of this.#earlier) {
      this.where.budget.read(text.length / 16);
      const isRun = baseName(file) === baseName(path);
      if (!isRun && !(mayBeScript(path, content) && namesScript(text, path))) continue;
      this.#earlier.delete(path);
      // An edit may have left only a part of it known, so a syntax error is no fault.
      this.launch(
        isShellScript(path, content) ? { keys: [shellTextOf(path, content, text)] } : { code: [content] },
        '',
      );
    }
  }

  /** A file that this same call wrote. */
  #runFile(file: string, stdin: string): void {
    const { path } = locate(file, this.where);
    const content = this.#written.get(path);
    if (content === undefined) {
      if (this.#hasUnpacked && !/^\/(?:usr|bin)\//.test(path)) this.report(['opaque-command']);
      return;
    }
    // While it runs it is forgotten, or a script that starts itself would be followed for ever.
    this.#written.delete(path);
    this.where.budget.read(content.length);
    this.launch(isShellScript(path, content) ? { scripts: [content] } : { code: [content] }, stdin);
    this.#written.set(path, content);
  }
}

function staysOffline({ program, path, args }: Invocation, launch: Launch): boolean {
  if (path.includes('/') && !/^(?:\/usr)?\/bin\/[^/]+$/.test(path)) return false;
  if (program === 'git') return OFFLINE_GIT.test(parseArguments(args, GIT_VALUED, true).operands[0] ?? '');
  // What a wrapper starts answers for itself.
  return (
    OFFLINE.has(program) ||
    launch.commands !== undefined ||
    (isShell(program) && !launch.piped && !launch.file)
  );
}

/** Judges where text that is about to be run comes from. */
function* judgeSource(source: string, mustBeVisible: boolean): Detections {
  if (isKnown(source)) return;
  if (source.includes(DOWNLOADED)) yield 'download-run';
  else if (source.includes(DECODED)) yield 'encoded-payload';
  else if (mustBeVisible && source.includes(COMPUTED)) yield 'opaque-command';
}
