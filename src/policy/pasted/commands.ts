import {
  commandInSentence,
  hasShellSyntax,
  isCommand,
  isProseOrCode,
  significantLines,
  unquoted,
} from './line-kinds';

export interface Command {
  /** The name of the tool that would run it. */
  tool: 'bash' | 'powershell' | 'shell';
  command: string;
}

const WINDOWS_PROMPT = /^(?:PS(?: [^>\n]{1,260})?|[A-Z]:\\[^>\n]{0,260})> ?/;
/** `user@host:~$`, `[user@host app]#`, `user@host app %`, `bash-5.2$`, `~/app $`, `➜ app git:(main)` and `$`. */
const POSIX_PROMPT =
  /^(?:\([\w.-]+\) )?(?:\[?[\w.-]+@[\w.-]+(?:[: ][^$#%\n]{0,200})?[$#%]|\w*sh-[\d.]+[$#]|[~/]\S* ?[$%❯]|➜ +\S+(?: git:\(\S+\))?(?: ✗)?|[$%❯λ])\s+/;
/** What may stand before a command in prose: `>`, a bullet, a number, or words up to a colon. */
const LEAD_IN = /^(?:(?:>+|[-*+]|\d+[.)])\s+)*(?:\p{L}[\p{L}\d ,'’]{0,80}:\s+)?/u;
const CMDLET = /\b[A-Z][a-z]+-[A-Z]\w+|\$env:|\b(?:iwr|irm|iex)\b/;

function afterPrompt(line: string): string | undefined {
  const prompt = (WINDOWS_PROMPT.exec(line) ?? POSIX_PROMPT.exec(line))?.[0];
  return prompt === undefined ? undefined : line.slice(prompt.length);
}

export function hasPrompt(text: string): boolean {
  const lines = significantLines(unquoted(text));
  return /^>+\s/.test(lines[0] ?? '') || lines.some((line) => afterPrompt(line) !== undefined);
}

function isScript(text: string): boolean {
  const lines = significantLines(unquoted(text));
  return /^\s*#!/.test(text) || (isCommand(lines[0] ?? '') && !lines.some(isProseOrCode) && !hasPrompt(text));
}

/** Whether the whole text is a script or a copy of a terminal, as opposed to an answer with commands in it. */
export function isShellText(text: string): boolean {
  const [first = ''] = significantLines(text);
  return isScript(text) || isCommand(afterPrompt(first) ?? /^> (.*)/.exec(first)?.[1] ?? '');
}

/** `shell` has the engine read the command as PowerShell too. */
export function asCommand(command: string, isWindows = false): Command {
  return {
    tool: isWindows ? 'powershell' : CMDLET.test(command) ? 'shell' : 'bash',
    command: command.trim(),
  };
}

function commandOn(line: string): string | undefined {
  const rest = line.replace(LEAD_IN, '');
  const prompted = afterPrompt(line) ?? afterPrompt(rest);
  if (prompted !== undefined) return isProseOrCode(prompted) ? undefined : prompted;
  const command = /^`([^`]+)`\.?$/.exec(rest)?.[1] ?? rest;
  // "Docs: example https://…" is a label and its value, unless the value has a shell's syntax.
  const isLabelled = /:\s+$/.test(line.slice(0, line.length - rest.length));
  return isCommand(command) && (!isLabelled || hasShellSyntax(command)) ? command : undefined;
}

function hereDocumentMarker(command: string): string | undefined {
  return /(?<!<)<<-?\s*["']?(\w+)/.exec(command)?.[1];
}

/** Whether a shell would wait for more: after `\` or `|`, or inside a string or a here-document. */
function isUnfinished(command: string): boolean {
  const marker = hereDocumentMarker(command);
  if (marker) return !command.split('\n').some((line) => line.trim() === marker);
  return /(?:\\|\||&&|\s`)$|"|[\s=]'/.test(unquoted(command));
}

const CODE_SPAN = /(?<!`)(`{1,3})([^`]+)\1(?!`)|<code>([^<]+)<\/code>/g;

export function codeSpans(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, , code, tagged]) => (code ?? tagged ?? '').trim());
}

/** The commands that a sentence mentions, marked as code or not. One word in code is more likely a name. */
function inlineCommands(line: string): string[] {
  const spans = codeSpans(line).map((code) => afterPrompt(code) ?? code);
  const unmarked = line.replace(CODE_SPAN, '\n').split('\n');
  return [
    ...spans.filter((code) => /\s/.test(code) && (isCommand(code) || hasShellSyntax(code))),
    ...unmarked.flatMap((words) => commandInSentence(words) ?? []),
  ];
}

/** A bound on the lines of one command in prose, where a quotation mark may never be closed. */
const MAX_CONTINUATIONS = 200;
/** An unfinished command is read again with each line that is added to it. */
const MAX_REREAD_CHARACTERS = 10_000_000;

function commandLines(lines: readonly string[]): string[] {
  const commands: string[] = [];
  const continuations = lines.map((line) => line.replace(/^>>? /, ''));
  const lastLineWith = new Map(continuations.map((line, index) => [line.trim(), index]));
  let reread = 0;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const first = commandOn(line);
    if (first === undefined) {
      commands.push(...inlineCommands(line));
      continue;
    }
    // In prose, `<<name@example.net>>` looks like a here-document, for whose end it is no use reading on.
    const marker = hereDocumentMarker(first);
    const furthest = marker ? (lastLineWith.get(marker) ?? index) : lines.length - 1;
    const last = Math.min(furthest, index + MAX_CONTINUATIONS);
    let [command, end] = [first, index];
    while (end < last && isUnfinished(command)) {
      command += `\n${continuations[++end]}`;
      reread += command.length;
      if (reread > MAX_REREAD_CHARACTERS)
        throw new Error('the text has more lines in unfinished commands than the limit');
    }
    if (isUnfinished(command)) command = first;
    else index = end;
    commands.push(command);
  }
  return commands;
}

/**
 * The commands in a script, a copy of a terminal, or prose. Those of one text are kept together, since one may
 * send what another has read. `language` is that of the code fence around the text, if it names a shell.
 */
export function commandIn(text: string, language?: 'posix' | 'windows'): Command | undefined {
  const lines = text.split('\n').map((line) => line.trim());
  const isWindows = language === 'windows' || lines.some((line) => WINDOWS_PROMPT.test(line));
  const hasCode = significantLines(text).length > 0;
  if (hasCode && (isScript(text) || (language && !hasPrompt(text)))) return asCommand(text, isWindows);
  // With nothing else in the text, "# " may be root's prompt.
  const asRoot = lines.map((line) => line.replace(/^# /, '')).filter(hasShellSyntax);
  const commands = commandLines(hasCode ? lines : asRoot);
  return commands.length > 0 ? asCommand(commands.join('\n'), isWindows) : undefined;
}
