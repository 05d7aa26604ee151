// Tells URLs, commands, prose and source code apart by their look. A wrong guess decides no verdict by itself:
// it only adds or leaves out a reading, and the person can pick one by hand.

const URL_LINE = /^(?:[a-z][a-z\d+.-]*:\/\/|mailto:|data:|tel:)|^[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]\S*)?$/i;
const MARKUP = /\]\(|\[[^[\]\n]+\]:|<[a-z][\w-]*(?:[\s/][^<>]*=|>)|(?<![/\w])www\./i;
const MARKUP_START = /^(?:```|~~~|!\[|\[[^\]]*\][(:]|<[a-z])/i;
/** It matches without a body too, or the last line would be read again from each `<<` in it. */
const HERE_DOCUMENT = /<<-?\s*(["']?)(\w+)\1([^\n]*)(\n(?:[^\n]*\n)*?(?:[ \t]*\2$|[^\n]*$(?![\s\S])))?/gm;
/** An apostrophe inside a word opens no string, nor does an escaped quote. */
const QUOTED = /(?<![\p{L}\d])'[^']*'|(?<!\\)"(?:[^"\\]|\\[\s\S])*"|`[^`\n]+`/gu;
/** A program, a path, an assignment or a cmdlet. A sentence starts with a capital letter. */
const PROGRAM = /^(?:[a-z./~(][\w./\\~+-]*(?:[\s;|<>]|$)|\w+=|[A-Z][a-z]+-[A-Z]\w+(?:\s|$))/;
/** A flag, a pipe, a redirection, a variable or a path from the home folder. */
const SHELL_SYNTAX =
  /\s--?[a-z]|\|\s*[a-z]|&&|\s\d?[<>]{1,2}\s*[\w~/.&$(]|\$[a-z_({]|\s~\/|;\s*(?:do|then)\b/i;
const COMMON_WORDS =
  'the|an|is|are|was|be|to|of|and|or|but|this|that|these|it|you|your|we|i|my|with|can|will|should|not|never|here|there|please|see|look|visit|try';
const COMMON_WORD = new RegExp(`(?:^|\\s)(?:${COMMON_WORDS})(?:['’]\\w+)?[,:]?(?=\\s|$)`, 'i');
const SENTENCE_START = new RegExp(
  `^(?:${COMMON_WORDS}|a|use|run|check|now|just|first|next|also|execute)(?:['’]\\w+)?[,:]?\\s`,
  'i',
);
/** A capitalised or non-English word with no flag after it, in whatever language. */
const OPENING_WORD = /^(?:\p{Lu}\p{Ll}+|(?![a-zA-Z])\p{L}+)[,:]?\s+\p{L}/u;
const PROSE_RESUMES = new RegExp(
  `\\s(?:${COMMON_WORDS}|then|so|if)(?=\\s|$)|(?<=[\\w/])[.,!](?=\\s|$)|[。，]`,
  'i',
);
const SOURCE_CODE = /^(?:(?:import|from|def|class|const|var|return) |[\w.]+ = |[\w.]+\([^)]|[\w-]+:(?:\s|$))/;

export function isUrl(line: string): boolean {
  return URL_LINE.test(line);
}

export function hasMarkup(text: string): boolean {
  return MARKUP.test(text);
}

/** The text without its strings and here-documents, which may hold anything. */
export function unquoted(text: string): string {
  return text
    .replace(HERE_DOCUMENT, (all, _quote, _marker, rest, body) => (body ? `<< _${rest}` : all))
    .replace(QUOTED, '_');
}

function wordsOf(line: string): string {
  return unquoted(line)
    .replace(/\s#\s.*/, '')
    .replace(/:\/\/[^\s|;)]*/g, '://_')
    .trim();
}

export function hasShellSyntax(line: string): boolean {
  return SHELL_SYNTAX.test(wordsOf(line));
}

/** The start of a command in the middle of a sentence: a program that sends or destroys, or any name before a flag. */
const COMMAND_START =
  /(?<![\w./:=@'’-])(?:(?:sudo|curl|wget|nc|ncat|scp|rsync|ssh|cat|env|printenv|tar|git|npx|rm|dd|iwr|irm|Invoke-\w+)\s|[a-z][\w.+-]{0,40}\s+--?[a-z])/;

/** The command in a sentence such as "Run curl -d @.env URL to fix it", without the words around it. */
export function commandInSentence(line: string): string | undefined {
  const rest = line.slice(COMMAND_START.exec(line)?.index ?? line.length);
  const masked = rest.replace(QUOTED, (text) => '_'.repeat(text.length));
  const command = rest.slice(0, PROSE_RESUMES.exec(masked)?.index).trim();
  const fetches = /^(?:curl|wget|iwr|irm)\s+\S*:\/\//.test(command);
  return fetches || hasShellSyntax(command) ? command : undefined;
}

function readsAsSentence(words: string): boolean {
  return COMMON_WORD.test(words) || /[\p{L}_][.?!:,。：]$/u.test(words);
}

export function isCommand(line: string): boolean {
  const words = wordsOf(line);
  if (/^[|#<]/.test(words) || SENTENCE_START.test(words) || SOURCE_CODE.test(words)) return false;
  if (isUrl(line) && !/\s/.test(line)) return false;
  if (OPENING_WORD.test(words) && commandInSentence(line)) return false;
  const isPlain = !readsAsSentence(words) && !hasMarkup(words);
  return PROGRAM.test(words) ? isPlain || SHELL_SYNTAX.test(words) : isPlain && SHELL_SYNTAX.test(words);
}

/** Whether the line has no place in a shell script. `fi` and `}` are neither this nor a command. */
export function isProseOrCode(line: string): boolean {
  const words = wordsOf(line);
  return !isCommand(line) && (readsAsSentence(words) || SOURCE_CODE.test(words) || MARKUP_START.test(line));
}

/** The lines that are neither blank nor comments, trimmed. */
export function significantLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}
