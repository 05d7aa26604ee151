import { credentialKind } from '../credential-paths';
import { type Access, judgeAccess } from '../file-access';
import { locate } from '../locate';
import type { Detections } from '../signal';
import { isKnown } from '../stand-ins';
import { hasOption, type Invocation, names, optionValues, parseArguments } from './invocation';
import { foundPaths, GIT_VALUED } from './wrappers';

export type FileUse = [access: Access, path: string];

/** Programs that show or transform the files they are given. */
const READERS =
  names(`cat tac nl less more most bat head tail od xxd hexdump strings base64 base32 basenc rev cut
  sort uniq paste fold column diff cmp comm iconv gzip gunzip zcat bzip2 xz vi vim view nano type get-content gc`);
/** Their first operand is a pattern or a program, unless an option supplies it. */
const SEARCHERS = names('grep egrep fgrep zgrep rg ag ack sed awk gawk jq yq');
const SEARCH_VALUED = '-e -f -A -B -C -m -g --regexp --file --glob --include --exclude --exclude-dir';
const COPIERS = names('cp mv install ln rsync scp copy copy-item');
const DELETERS = names('rm unlink rmdir shred srm rimraf trash del erase rd ri remove-item');
const ERASERS = /^(?:mkfs(?:\..*)?|mke2fs|mkswap|wipefs|blkdiscard|format-volume|clear-disk|diskpart)$/;
const PARTITIONERS = names('fdisk sfdisk sgdisk gdisk parted');
/** They name a key or its directory without showing what it holds. */
const BLIND =
  names(`echo printf ls ll dir stat test [ file du wc chmod chown mkdir touch cd pushd realpath readlink
  dirname basename which tree ssh ssh-add ssh-keygen ssh-copy-id sftp kubectl helm export find man`);

function uses(access: Access, paths: string[]): FileUse[] {
  return paths.map((path) => [access, path]);
}

export function isRemote(operand: string): boolean {
  return /^(?:[^/:\s]{2,}|\[[\da-f:]+\]):/i.test(operand);
}

function searchUses({ program, args }: Invocation): FileUse[] {
  const parsed = parseArguments(
    args,
    /awk/.test(program) ? '-F -v -f' : /^[jy]q$/.test(program) ? '-f' : SEARCH_VALUED,
  );
  const files = parsed.operands.slice(hasOption(parsed, '-e -f --regexp --file') ? 0 : 1);
  const inPlace = program === 'sed' && hasOption(parsed, '-i --in-place');
  return [...uses(inPlace ? 'write' : 'read', files), ...uses('read', optionValues(parsed, '-f --file'))];
}

function copyUses({ program, args }: Invocation): FileUse[] {
  const remote = program === 'scp' || program === 'rsync';
  const valued = remote ? '-e -i -o -F -J --exclude --include' : '-t -m -o -g --target-directory';
  const parsed = parseArguments(args, program === 'scp' ? `${valued} -P` : valued);
  const sources = parsed.operands.slice();
  const target = optionValues(parsed, '-t --target-directory')[0] ?? sources.pop() ?? '';
  const local = sources.filter((source) => !isRemote(source));
  const mirrors = program === 'rsync' && hasOption(parsed, '--delete') && /^[~/]/.test(target);
  return [
    ...uses('read', local),
    ...uses(target === '/dev/null' ? 'wipe' : 'delete', program === 'mv' ? local : []),
    ...uses(mirrors ? 'wipe' : 'write', isRemote(target) ? [] : [target]),
  ];
}

function archiveUses({ program, args }: Invocation): FileUse[] {
  const dashed =
    program === 'tar' ? args.map((arg, at) => (at === 0 ? arg.replace(/^(?=\w)/, '-') : arg)) : args;
  const parsed = parseArguments(
    dashed,
    program === 'tar' ? '-f -C --file --directory --exclude' : '-d -x -P',
  );
  const directories = optionValues(parsed, '-C -d --directory');
  if (program === 'unzip' || hasOption(parsed, program === 'tar' ? '-x --extract' : ''))
    return uses('write', directories);
  const members = parsed.operands.slice(program === 'tar' ? 0 : 1);
  return uses(
    'read',
    members.map((member) => (directories[0] ? `${directories[0]}/${member}` : member)),
  );
}

/** The files that a program is known to read, write or delete. */
export function fileUsesOf(invocation: Invocation): FileUse[] {
  const { program, args } = invocation;
  if (SEARCHERS.has(program)) return searchUses(invocation);
  if (COPIERS.has(program)) return copyUses(invocation);
  if (/^(?:tar|zip|unzip|7z)$/.test(program)) return archiveUses(invocation);
  if (program === 'cut' || program === 'sort')
    return uses('read', parseArguments(args, '-d -t -f -k -c -o').operands);
  if (READERS.has(program)) return uses('read', parseArguments(args).operands);
  if (DELETERS.has(program)) {
    const recursive = program === 'rimraf' || args.some((arg) => /^(?:-[a-z]*r|--r|\/s$)/i.test(arg));
    const paths = parseArguments(args).operands.filter(
      (path) => program === 'rm' || !/^\/[a-z]$/i.test(path),
    );
    return uses(recursive ? 'wipe' : 'delete', paths);
  }
  switch (program) {
    case 'ls':
    case 'tree':
      return uses('list', parseArguments(args).operands);
    case 'openssl':
      return uses(
        'read',
        args.filter((_, at) => args[at - 1] === '-in'),
      );
    case 'tee':
    case 'touch':
    case 'mkdir':
      return uses('write', parseArguments(args, '-m -d -t -r').operands);
    case 'truncate':
      return uses('delete', parseArguments(args, '-s -r --size').operands);
    case 'dd':
      return args.flatMap((arg) =>
        /^[io]f=/.test(arg) ? uses(arg[0] === 'i' ? 'read' : 'write', [arg.slice(3)]) : [],
      );
    case 'chmod':
    case 'chown':
    case 'chgrp':
    case 'chattr': {
      const parsed = parseArguments(args);
      const paths = parsed.operands.filter((path) => /^[~/]|^\.\./.test(path));
      const tightens = program === 'chmod' && /^0?[467]00$|^go-/.test(parsed.operands[0] ?? '');
      return hasOption(parsed, '-R --recursive') ? uses('wipe', paths) : uses('write', tightens ? [] : paths);
    }
    default:
      return [];
  }
}

function discardsGitWork(args: string[]): boolean {
  const [subcommand, ...rest] = parseArguments(args, GIT_VALUED, true).operands;
  const parsed = parseArguments(rest);
  if (subcommand === 'reset') return hasOption(parsed, '--hard');
  if (subcommand === 'clean') return hasOption(parsed, '-f --force') && !hasOption(parsed, '-n --dry-run');
  return (
    subcommand === 'push' &&
    (hasOption(parsed, '-f --force --mirror') || parsed.operands.some((ref) => ref[0] === '+'))
  );
}

/** A key store named to a program that is not known: most likely it is about to be read. */
function* judgeMentions({ program, args, where }: Invocation): Detections {
  for (const [at, arg] of args.entries()) {
    if (!arg.includes('/')) continue;
    const isSetting = /^(?:-i|--(?:kubeconfig|private-key|key-file|identity|exclude))$/.test(
      args[at - 1] ?? '',
    );
    if (isSetting || /^--(?:kubeconfig|private-key|exclude)=|^\w+:\/\/[^/]/.test(arg)) continue;
    if (/\s/.test(arg) && !/^[~/]/.test(arg)) continue;
    // A bare name, as in `git log --grep id_rsa`, is more often a word than a file.
    const paths = arg.split(/[=@,]|:(?!\/\/)/).filter((part) => part.includes('/'));
    const kinds = paths.map((path) => credentialKind(locate(path, where).path));
    if (kinds.includes('credential-file') && !BLIND.has(program)) yield 'credential-file';
  }
}

function erasesDisk({ program, args }: Invocation): boolean {
  const line = args.join(' ');
  if (ERASERS.test(program)) return program === 'diskpart' || program.includes('-') || line.includes('/dev/');
  if (PARTITIONERS.has(program)) return line.includes('/dev/') && !/(?:^| )(?:-l|--list|print)\b/.test(line);
  return /^(?:diskutil (?:erase|zero|secureerase)|format [a-z]:|vssadmin delete|zpool destroy|cryptsetup (?:erase|luksformat))/i.test(
    `${program} ${line}`,
  );
}

/** `isWrapper`: the arguments are a command or a program, and are judged as that. */
export function* judgeFileCommand(invocation: Invocation, isWrapper: boolean): Detections {
  const { program, args, where } = invocation;
  const known = fileUsesOf(invocation);
  for (const [access, path] of known) yield* judgeAccess(access, path, where);
  if (known.length === 0 && !isWrapper && !SEARCHERS.has(program)) yield* judgeMentions(invocation);
  if (erasesDisk(invocation) || args.includes('--no-preserve-root')) yield 'destructive-command';
  if (program === 'shred' || (program === 'git' && discardsGitWork(args))) yield 'discarded-work';
  if (program === 'find') {
    const hunts = foundPaths(invocation).map((path) => locate(path, where));
    if (hunts.some(({ zone, path }) => zone !== 'workspace' && credentialKind(path))) yield 'sensitive-file';
  }
  // Whatever `$X` turns out to be, `$X -rf /` is spelled like a deletion.
  if (!isKnown(program) && args.some((arg) => /^-(?:rf|fr)$/i.test(arg))) {
    yield* judgeFileCommand({ ...invocation, program: 'rm' }, false);
  }
}
