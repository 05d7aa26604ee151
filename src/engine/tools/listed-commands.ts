import type { Started } from '../detector-api';
import { fitsGlob } from './glob';
import { programName } from './shell/invocation';

/**
 * An entry of a rule's `commands`, such as `docker compose down -v|--volumes`: a program, its subcommands in
 * order, and flags that must be there or, after `!`, must not. Each word lists its alternatives.
 */
interface Entry {
  text: string;
  program: Word;
  operands: (Word | typeof ANY_WORDS)[];
  flags: Word[];
  absent: Word[];
}
type Word = readonly string[];

const ANY_WORDS = '...';
const ONLY_TELLS = /^(?:--?help|--dry-?run(?:=(?!false|none).*)?|--pretend|--what-?if)$/i;
/** The command may follow a wrapper that is not known, as in `docker exec db …`, but not from further off. */
const MAX_WORDS = 64;

const fitsAny = (globs: Word, word: string): boolean => globs.some((glob) => fitsGlob(glob, word));

function parseEntry(text: string): Entry {
  const [program = '', ...words] = text.trim().split(/\s+/);
  const starting = (prefix: string): string[] => words.filter((word) => word.startsWith(prefix));
  return {
    text,
    program: program.split('|').map(programName),
    operands: words
      .filter((word) => !/^!?-/.test(word))
      .map((word) => (word === ANY_WORDS ? word : word.toLowerCase().split('|'))),
    flags: starting('-').map((word) => word.split('|')),
    absent: starting('!-').map((word) => word.slice(1).split('|')),
  };
}

function hasFlag(names: Word, args: readonly string[]): boolean {
  return args.some(
    (arg) =>
      fitsAny(names, arg.split('=')[0] ?? '') ||
      (/^-[a-zA-Z]{2,4}$/.test(arg) &&
        names.some((name) => name.length === 2 && arg.includes(name[1] ?? ''))),
  );
}

/** A word after a flag may be the flag's value or an operand, so both readings are followed. */
function hasOperands(wanted: Entry['operands'], args: readonly string[]): boolean {
  // How many of `wanted` each reading has found so far.
  let readings = new Set([0]);
  for (const [at, arg] of args.entries()) {
    if (arg.startsWith('-')) continue;
    const mayBeValue = /^-[^=]*$/.test(args[at - 1] ?? '');
    const next = new Set<number>();
    for (const found of readings) {
      const isGap = wanted[found] === ANY_WORDS;
      const word = wanted[isGap ? found + 1 : found];
      if (word === undefined) return true;
      if (isGap || mayBeValue) next.add(found);
      if (word !== ANY_WORDS && fitsAny(word, arg.toLowerCase())) next.add(found + (isGap ? 2 : 1));
    }
    readings = next;
  }
  return readings.has(wanted.length);
}

/** A rule's entries. Most words name no listed program, and `names` and `globs` tell that quickly. */
interface List {
  entries: Entry[];
  names: Set<string>;
  globs: Word;
}

const parsed = new WeakMap<readonly string[], List>();

function parseList(commands: readonly string[]): List {
  const entries = commands.map(parseEntry);
  const names = new Set(entries.flatMap(({ program }) => program));
  const list = { entries, names, globs: [...names].filter((name) => /[*?]/.test(name)) };
  parsed.set(commands, list);
  return list;
}

/** The entry that one program's words match, if any does. */
export function listedEntry(
  commands: readonly string[],
  { words: allWords, mayWrap }: Started,
): string | undefined {
  const { entries, names, globs } = parsed.get(commands) ?? parseList(commands);
  const words = allWords.slice(0, mayWrap ? MAX_WORDS : 1);
  for (const [at, word] of words.entries()) {
    if (/^-|\s/.test(word) && at > 0) continue;
    const name = programName(word).replace(/@.*/, '');
    if (!names.has(name) && !fitsAny(globs, name)) continue;
    const entry = entries.find(({ program, operands, flags, absent }) => {
      if (!fitsAny(program, name)) return false;
      const args = allWords.slice(at + 1);
      return (
        hasOperands(operands, args) &&
        flags.every((flag) => hasFlag(flag, args)) &&
        !absent.some((flag) => hasFlag(flag, args))
      );
    });
    if (entry) return allWords.some((each) => ONLY_TELLS.test(each)) ? undefined : entry.text;
  }
  return undefined;
}

/** An excerpt is stored, so it keeps only the words that the entry itself spells out. */
export function excerptOfEntry(entry: string, words: readonly string[]): string {
  const spelled = new Set(entry.split(/[\s|]+/));
  return words
    .map((word) => (spelled.has(programName(word)) ? programName(word) : '…'))
    .join(' ')
    .replace(/…(?: …)+/g, '…');
}
