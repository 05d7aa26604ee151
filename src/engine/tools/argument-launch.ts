import { type Argument, isStrings, nameIn, stringsOf } from './call-arguments';
import type { CallBudget } from './call-budget';
import { looksLikePowerShell, windowsCommands } from './powershell';
import type { Launch } from './shell/wrappers';
import { CODE_TOOL, DATABASE, FILE_TOOL, SHELL_TOOL, WINDOWS_TOOL, word } from './tool-names';

const POSIX_TOOL = word('bash|sh|zsh');
const COMMAND_KEY = /^(?:commands?|cmd|cmdline|command_line|shell_command|bash|shell|argv)$/;
const SOURCE_KEY = /^(?:|script|code|input|source|task|args|chars)$/;

/** The language of an argument that holds a program, or nothing for any other argument. */
function languageOf(tool: string, { key, siblings }: Argument): 'shell' | 'windows' | 'other' | undefined {
  const isSource = SOURCE_KEY.test(key) && !(key === 'args' && ('command' in siblings || 'cmd' in siblings));
  if (FILE_TOOL.test(tool) || DATABASE.test(tool) || !(isSource || COMMAND_KEY.test(key))) return undefined;
  const named = nameIn(siblings.language ?? siblings.lang) || tool;
  if (WINDOWS_TOOL.test(named)) return 'windows';
  if (!isSource || SHELL_TOOL.test(named)) return 'shell';
  return CODE_TOOL.test(tool) || (key === 'code' && word('run|exec|execute|eval').test(tool))
    ? 'other'
    : undefined;
}

/** What an argument that holds a command or code would run. */
export function launchOf(tool: string, argument: Argument, budget: CallBudget): Launch | undefined {
  const { key, value, siblings } = argument;
  const texts = stringsOf(value);
  const language = texts.length > 0 && languageOf(tool, argument);
  if (!language) return undefined;
  if (language === 'other') return { code: texts };
  const asWindows = (): Launch => ({
    code: texts,
    commands: texts.flatMap((text) => windowsCommands(text, budget)),
  });
  if (language === 'windows') return asWindows();
  const [first = ''] = texts;
  const rest = isStrings(siblings.args) && key !== 'args' ? siblings.args : [];
  const isWordList = Array.isArray(value) && key !== 'commands' && !/\s/.test(first);
  if (isWordList) return { commands: [[...texts, ...rest]] };
  if (!POSIX_TOOL.test(tool) && texts.some(looksLikePowerShell)) {
    // The tool's name does not say which shell it runs, so the text is judged as either would read it.
    return { ...asWindows(), keys: texts };
  }
  return { scripts: texts, commands: rest.length > 0 ? [[...first.split(/\s+/), ...rest]] : [] };
}

/** The shell commands among it, as they were written. */
export function commandsOf({ scripts, commands, code }: Launch): string[] {
  if (code) return commands ? code : [];
  return scripts ?? commands?.map((words) => words.join(' ')) ?? [];
}
