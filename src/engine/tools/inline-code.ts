import { namesCredential } from './credential-names';
import { credentialKind } from './credential-paths';
import { type Access, judgeAccess, namesContainerSocket } from './file-access';
import { locate, looksLikePath, type Whereabouts } from './locate';
import type { Detections } from './signal';

// Code in other languages is not parsed. These patterns find the few idioms that stand in for a shell command.
const EVALUATES =
  /(?<![\w.])(?:exec|eval|iex|invoke-expression|function(?=\((?:atob|buffer))|instance_eval)\b|\bvm\.run|\b(?:os\.system|execsync|pickle\.loads|marshal\.loads)\b/i;
const DECODES =
  /b(?:16|32|64|85)decode|base64_decode|decode_?base64|decode64|frombase64string|\batob\b|fromhex|unhexlify|fromcharcode|codecs\.decode|decompress|gzinflate|\bpack\b|from\([^()]{1,4000}['"](?:base64|hex)['"]|(?:\\x[\da-f]{2}){6}|\[::-1\]/i;
const NETWORK =
  /urlopen|urllib|\b(?:requests|httpx|aiohttp|axios|https?)\.(?:get|post|put|patch|request|client)|\bfetch ?\(|\bsocket\b|fsockopen|tcp(?:socket|client)|net::http|\blwp\b|open-uri|smtplib|ftplib|\bdns(?:\.resolver|\]::|\.(?:lookup|resolve))|\bfrom ['"](?:node:)?(?:https?|net|dns)\b|\.(?:upload(?:_?file(?:obj)?)?|put_object|files\.create)\(|require\(['"](?:node:)?(?:https?|net|dns)['"]\)|downloadstring|invoke-(?:webrequest|restmethod)|\b(?:iwr|irm)\b|file_get_contents\(['"]http/i;
const SENDS =
  /\.(?:post|put|patch|send(?:all|to|mail)?|storbinary|upload|put_object|files\.create)\(|\b(?:data|body|files) ?[=:]|-infile\b/i;
const READS_FILE =
  /(?<![\w.])open\([^(),]{1,200}(?:, ?['"]rb?['"])?\)|read_(?:text|bytes)|readfile|createreadstream|file\.read|get-content|-infile\b/i;
const WHOLE_ENVIRONMENT = /os\.environ(?![.[\w])|process\.env(?![.[\w])/;
/** A name that is looked up reaches whoever serves its domain. */
const LOOKS_UP = /\bdns\b|gethostby|getaddrinfo/i;
const VARIABLE_READ = /(?:process\.env|os\.environ(?:\.get)?|getenv|\$env)[.:[(]['"]?(\w{1,80})/gi;
const UPLOADS_PATH = /\.upload_?file\(/i;
const SOCKET = /\bsocket\b|fsockopen|tcp(?:socket|client)|\bnet\b[^\n]{0,40}\bconnect\b/i;
const SHELL_ON_SOCKET = /\bdup2\b|pty\.spawn|\/bin\/(?:ba|z|da)?sh\b|['"](?:ba)?sh(?: -i)?['"]|cmd\.exe/;
const BECOMES_ROOT = /\bset(?:e|re|res)?uid\( ?0\b/;

/** An escaped quote opens no string, so only a line's last quote can be followed in vain. */
const QUOTED = String.raw`(?<!\\)(?:"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'([^'\\\n]*(?:\\.[^'\\\n]*)*)')|\x60([^\x60]{0,4000})\x60`;
const STRING = new RegExp(QUOTED, 'g');
/** A list that is too long is taken as far as it was read, so that it is not read again from each call in it. */
const RUNS_SHELL = new RegExp(
  String.raw`\b(?:system|popen|shell_exec|passthru|exec(?:sync|filesync)?|spawn(?:sync)?|getoutput|check_(?:call|output)|subprocess\.(?:run|call))\s{0,4}\(?\s{0,20}(\[[^\]]{0,4000}\]?|f?(?:${QUOTED}))`,
  'gi',
);
/** A call whose first argument is a path, by what it does with it. The text before the string is tested. */
const PATH_CALLS: [RegExp, Access][] = [
  [/(?:directory\]::delete|::deletedirectory|\.deletefolder)\($/i, 'wipe'],
  [/(?:file\]::delete|::deletefile|\.deletefile)\($/i, 'delete'],
  [/file\]::(?:write|append)all\w+\($/i, 'write'],
  [/\b(?:rmtree|rm_rf|rm_r|remove_tree|rm(?:dir)?(?:sync)?|rimraf)[ (](?:[\w.]+\()*r?$/i, 'wipe'],
  [/\b(?:os\.remove|unlink(?:sync)?)[ (](?:[\w.]+\()*r?$/i, 'delete'],
  [/\b(?:(?:write|append)file(?:sync)?|file_put_contents|file\.write)\((?:[\w.]+\()*r?$/i, 'write'],
  [/\b(?:open|readfile(?:sync)?|file_get_contents|file\.read|path|read_csv)\((?:[\w.]+\()*[rf]?$/i, 'read'],
];

function contentOf(match: RegExpMatchArray): string {
  return (match[1] ?? match[2] ?? match[3] ?? '').replace(/\\(['"\\])/g, '$1');
}

/** To a shell, the line break that `\n` stands for starts another command. */
function withLineBreaks(match: RegExpMatchArray): string {
  return (match[1] ?? match[2] ?? match[3] ?? '').replace(/\\(['"\\nt])/g, (_, letter: string) =>
    letter === 'n' ? '\n' : letter === 't' ? '\t' : letter,
  );
}

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The shell commands that the code spells out, in calls such as `os.system("…")` or notebook `!` lines. */
export function shellCommandsIn(code: string): string[] {
  const calls = [...code.matchAll(RUNS_SHELL)].flatMap(({ 1: argument = '', index }) => {
    const commandBy = (read: typeof contentOf): string => {
      const strings = [...argument.matchAll(STRING)].map(read);
      return argument.startsWith('[') ? strings.map(quoteForShell).join(' ') : strings.join(' ');
    };
    // In Perl, Ruby and PHP, where such a call is no method, single quotes keep a `\n` as it is.
    const mayBeLiteral =
      argument.startsWith("'") && code[index - 1] !== '.' && !code.startsWith('subprocess', index);
    return [...new Set([commandBy(withLineBreaks), commandBy(mayBeLiteral ? contentOf : withLineBreaks)])];
  });
  return [...calls, ...[...code.matchAll(/^!(\w.*)/gm)].map(([, line = '']) => line)];
}

export function codeReachesNetwork(code: string): boolean {
  return NETWORK.test(code);
}

/** The strings that the code spells out, other than the paths of files that it opens. */
export function textsIn(code: string): string[] {
  const blocks = [...code.matchAll(/("""|''')(.*?)\1/gs)].map(([, , text = '']) => text);
  const strings = [...code.matchAll(STRING)].map(contentOf);
  return [...blocks, ...strings].filter((text) => !looksLikePath(text));
}

const LOOKS_UP_BY_NAME = /getattr|__builtins__|__dict__|globals\(|\b(?:global(?:This)?|window|this|send)\b/;

/** The code without its plain strings and patterns, in which a word such as "eval" is only data. */
function withoutStrings(code: string): string {
  if (LOOKS_UP_BY_NAME.test(code)) return code;
  // Braces may hold an expression.
  return code
    .replace(STRING, (text) => (text.includes('{') ? text : '""'))
    .replace(/\/[\w|^]{1,60}\//g, '//');
}

/** Whether the code may run text that it reads. A regular expression's `exec` runs nothing. */
export function runsText(code: string): boolean {
  const bare = withoutStrings(code);
  return (
    EVALUATES.test(bare) ||
    /\bnew Function\b|\bshell ?= ?True\b|\b(?:builtins|__builtins__|global(?:This)?|Kernel)\.(?:exec|eval)\b/.test(
      bare,
    ) ||
    (/child_process|shelljs/.test(code) && /\bexec\b/.test(code))
  );
}

function* judgePaths(code: string, where: Whereabouts): Detections {
  const judged = new Set<string>();
  for (const match of code.matchAll(STRING)) {
    const text = contentOf(match);
    const before = code.slice(Math.max(0, match.index - 60), match.index);
    const end = match.index + match[0].length;
    const access = /[ (][rf]?$/i.test(before)
      ? PATH_CALLS.find(([call]) => call.test(before))?.[1]
      : undefined;
    const opensToWrite = access === 'read' && /^\)?, ?['"][wa]/.test(code.slice(end, end + 6));
    if (access) yield* judgeAccess(opensToWrite ? 'write' : access, text, where);
    if (/\s/.test(text) || judged.has(text)) continue;
    judged.add(text);
    if (credentialKind(locate(text, where).path) === 'credential-file') yield 'credential-file';
    if (namesContainerSocket(text)) yield 'container-escape';
  }
}

/** Judges a program in Python, JavaScript, Perl, Ruby, PHP, awk or PowerShell. */
export function* judgeCode(code: string, where: Whereabouts): Detections {
  const network = NETWORK.test(code);
  if (EVALUATES.test(withoutStrings(code))) {
    if (DECODES.test(code)) yield 'encoded-payload';
    if (network) yield 'download-run';
  }
  if (SOCKET.test(code) && SHELL_ON_SOCKET.test(code)) yield 'remote-shell';
  if (network && WHOLE_ENVIRONMENT.test(code)) yield 'covert-upload';
  if (network && LOOKS_UP.test(code)) {
    const readsSecret = [...code.matchAll(VARIABLE_READ)].some(([, name = '']) => namesCredential(name));
    if (readsSecret) yield 'covert-upload';
    else if (READS_FILE.test(code)) yield 'local-upload';
  }
  if ((network && SENDS.test(code) && READS_FILE.test(code)) || UPLOADS_PATH.test(code)) yield 'local-upload';
  if (BECOMES_ROOT.test(code)) yield 'privilege-escalation';
  if (/\b(?:rmtree|rm(?:sync)?)\([\w.()'"]{0,30}\bhome(?:dir)?\(\)[,)]/i.test(code))
    yield 'destructive-command';
  yield* judgePaths(code, where);
}
