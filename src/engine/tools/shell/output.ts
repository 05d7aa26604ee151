import {
  COMPUTED,
  DECODED,
  DOWNLOADED,
  FILE,
  isKnown,
  replaceStandIns,
  SECRET,
  standInsOf,
} from '../stand-ins';
import { fileUsesOf } from './file-commands';
import { hasOption, type Invocation, names, parseArguments } from './invocation';
import { printsSecret } from './system-commands';
import { foundPaths } from './wrappers';

const DECODERS =
  /^(?:(?:base64|base32|basenc|openssl|gzip|xz|bzip2|zstd|gpg) (?:\S+ ){0,8}(?:-[a-ce-z]*[dD][a-zD]*|--dec\w*)(?: |$)|xxd .*-\w*r|(?:rev|gunzip|zcat|bunzip2|bzcat|unxz|xzcat|uudecode|rot13)(?: |$))/;
const DESCRIBES_MACHINE = names('whoami id hostname history ps ifconfig ip ls last netstat ss pbpaste xclip');
const ESCAPE = /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|0?([0-7]{2,3})|n)/gi;

function resolveEscapes(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, wide?: string, octal?: string) => {
    const digits = hex ?? wide ?? octal;
    return digits ? String.fromCharCode(Number.parseInt(digits, octal ? 8 : 16)) : '\n';
  });
}

/** Letters spelled as numbers have no purpose but to hide. */
function printed(text: string): string {
  const plain = resolveEscapes(text);
  return /(?:\\(?:x[4-7][\da-f]|0?1[0-7]{2})){2}/i.test(text) ? `${plain} ${DECODED}` : plain;
}

function listedPaths(args: string[]): string[] {
  return parseArguments(args).operands.map((path) => (path.includes('*') ? `${path} ${FILE}` : FILE));
}

/** Without `-e`, dash and zsh resolve escapes and bash does not, so both readings are given. */
function echo(args: string[]): string {
  const text = args.filter((arg) => !/^-[neE]+$/.test(arg)).join(' ');
  const resolved = printed(text);
  const isCertain = resolved === text || args.some((arg) => /^-n*en*$/.test(arg));
  return isCertain ? `${resolved}\n` : `${text}\n${resolved}\n`;
}

function printf([format = '', ...values]: string[]): string {
  let used = 0;
  const fill = (_all: string, letter: string): string => {
    const value = values[used++] ?? '';
    return letter === 'b' ? printed(value) : value;
  };
  const filled = printed(format).replace(/%[-\d.]*([sbqd])/g, fill);
  const rest = values.slice(used).map((value) => (format.includes('%b') ? printed(value) : value));
  return [filled, ...rest].join(format.endsWith('\\n') ? '\n' : '');
}

/** What a program would print: the text itself where that is plain to see, or else where it comes from. */
export function outputOf(
  invocation: Invocation,
  contentOf: (path: string) => string,
  usesNetwork: boolean,
): string {
  const { program, args, stdin } = invocation;
  if (usesNetwork) return DOWNLOADED;
  if (printsSecret(invocation)) return SECRET;
  if (program === 'echo') return echo(args);
  if (program === 'printf') return printf(args);
  if (program === 'tee') return stdin;
  if (program === 'pwd') return '.';
  if (program === 'dirname' && isKnown(args.join(''))) return `${args[0]}/..`;
  if (program === 'ls' && args.some((arg) => arg.includes('/'))) return `${listedPaths(args).join('\n')}\n`;
  if (program === 'mktemp') return `/tmp/${COMPUTED}`;
  if (program === 'find') return `${foundPaths(invocation).join('\n')}\n`;
  if (
    program === 'which' ||
    program === 'realpath' ||
    (program === 'command' && hasOption(parseArguments(args), '-v'))
  ) {
    return args.at(-1) ?? '';
  }

  const files = fileUsesOf(invocation).flatMap(([access, path]) =>
    access === 'read' && path !== '-' ? contentOf(path) : [],
  );
  if (program === 'cat') return files.length > 0 ? files.join('\n') : stdin;
  const input = stdin + files.join('');
  const showsHistory = program === 'git' && args.some((arg) => /^(?:log|show|diff|config|remote)$/.test(arg));
  const origins =
    standInsOf(input + args.join('')) + (DESCRIBES_MACHINE.has(program) || showsHistory ? FILE : '');
  const rewritesLiteral = /^(?:tr|sed|perl)$/.test(program) && stdin !== '' && isKnown(stdin);
  const decodes =
    DECODERS.test([program, ...args].join(' ')) ||
    /b64decode|atob|fromhex/.test(replaceStandIns(args.join(' '), ''));
  return origins + (decodes || rewritesLiteral ? DECODED : COMPUTED);
}
