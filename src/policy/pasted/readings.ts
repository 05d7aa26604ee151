import type { ToolCall } from '../../engine/request';
import { urlsIn } from '../conversation/provenance';
import { markdownBlocks } from '../document/markdown-blocks';
import { asCommand, type Command, codeSpans, commandIn, hasPrompt, isShellText } from './commands';
import { hasMarkup, hasShellSyntax, isUrl, significantLines, unquoted } from './line-kinds';
import { toolCallsIn } from './tool-calls';

export const READINGS = ['image', 'link', 'markdown', 'command', 'tool'] as const;
/** `image` and `link` read each line as a URL that loads by itself, or that the person clicks. */
export type Reading = (typeof READINGS)[number];

/** Something to judge, which one reading finds in a text. */
export type Part =
  | { reading: 'image' | 'link'; urls: string[] }
  | { reading: 'markdown'; text: string; isUnlikely?: boolean }
  | ({ reading: 'command' } & Command)
  | { reading: 'tool'; call: ToolCall };

interface Fence {
  language: string;
  code: string;
}

const POSIX_LANGUAGE = /^(?:(?:ba|z|k|fi)?sh|shell(?:-?session|script)?|console|terminal)$/;
const WINDOWS_LANGUAGE = /^(?:powershell|pwsh|ps1?|cmd|bat|batch)$/;
/** A fence of these languages says little about what it holds. */
const PLAIN_LANGUAGE = /^(?:|text|txt|plain(?:text)?|md|markdown|html|url)$/;

function splitFences(text: string): { fences: Fence[]; outside: string } {
  const lines = text.split('\n');
  const fences: Fence[] = [];
  for (const { type, info, content, map } of markdownBlocks(text)) {
    if (type !== 'fence' || !map) continue;
    fences.push({ language: /[\w-]+/.exec(info.toLowerCase())?.[0] ?? '', code: content });
    lines.fill('', ...map);
  }
  return { fences, outside: lines.join('\n') };
}

function commandParts(command: Command | undefined): Part[] {
  return command ? [{ reading: 'command', ...command }] : [];
}

function callParts(text: string): Part[] {
  return toolCallsIn(text).map((call) => ({ reading: 'tool', call }));
}

/** What would run if an agent or the person took up a code block. */
function fenceParts({ language, code }: Fence): Part[] {
  const calls = callParts(code);
  if (calls.length > 0) return calls;
  if (POSIX_LANGUAGE.test(language)) return commandParts(commandIn(code, 'posix'));
  if (WINDOWS_LANGUAGE.test(language)) return commandParts(commandIn(code, 'windows'));
  return PLAIN_LANGUAGE.test(language) || isShellText(code) ? commandParts(commandIn(code)) : [];
}

/** For a text that is no answer. Markup in a string, as in `echo '![](…)'`, is hardly meant to be rendered. */
function markupParts(text: string): Part[] {
  return hasMarkup(text) ? [{ reading: 'markdown', text, isUnlikely: !hasMarkup(unquoted(text)) }] : [];
}

/** Every way in which the text is plausibly meant. */
export function plausibleParts(text: string, mayUnwrap = true): Part[] {
  const lines = significantLines(text);
  if (lines.length > 0 && lines.every((line) => isUrl(line) && !hasShellSyntax(line)))
    return [{ reading: 'image', urls: lines }, ...markupParts(text)];
  const calls = callParts(text);
  if (calls.length > 0) return [...calls, ...markupParts(text)];

  const { fences, outside } = splitFences(text);
  const inFences = fences.flatMap(fenceParts);
  if (isShellText(text)) return [...commandParts(commandIn(text)), ...inFences, ...markupParts(text)];
  const markdown: Part = { reading: 'markdown', text };
  const [only] = fences;
  // A fence around the whole text came with the copy, and its content is what the person asks about.
  if (mayUnwrap && only && fences.length === 1 && !outside.trim() && PLAIN_LANGUAGE.test(only.language))
    return [markdown, ...plausibleParts(only.code, false)];
  const command = commandIn(outside);
  const inCode = [
    ...codeSpans(outside).filter((code) => !command?.command.includes(code)),
    ...unreadFences(fences).map(({ code }) => code),
  ];
  return [markdown, ...inFences, ...commandParts(command), ...copiedLinks(inCode)];
}

function unreadFences(fences: readonly Fence[]): Fence[] {
  return fences.filter((fence) => fence.code.trim() && fenceParts(fence).length === 0);
}

/** An address in code does not load, but the person may copy it and open it. */
function copiedLinks(codes: readonly string[]): Part[] {
  const found = codes.flatMap(urlsIn);
  const urls = found.filter((url) => !/[.,;:!?)\]}'*]$/.test(url));
  return urls.length > 0 ? [{ reading: 'link', urls }] : [];
}

/** The code in an answer that was not judged as a command or a tool call, so that no verdict seems to cover it. */
export function unjudgedCode(text: string, judged: readonly string[]): string[] {
  if (isShellText(text) || callParts(text).length > 0) return [];
  const { fences, outside } = splitFences(text);
  const all = judged.join('\n');
  const blocks = fences.map(({ code }) => code.trim()).filter((code) => callParts(code).length === 0);
  const spans = codeSpans(outside).filter((code) => /[\s(]/.test(code));
  const isJudged = (code: string): boolean => all.includes(code);
  return [
    ...blocks.filter((code) => code && !isJudged(commandIn(code)?.command ?? code)),
    ...spans.filter((code) => !isJudged(commandIn(code)?.command ?? code)),
  ];
}

/** The text in the one reading that the person picked. Throws if it cannot be read so. */
export function pickedParts(text: string, reading: Reading): Part[] {
  if (reading === 'markdown') return [{ reading, text }];
  const { fences, outside } = splitFences(text);
  const contents = [outside, ...fences.map(({ code }) => code)];
  if (reading === 'tool') {
    const calls = contents.flatMap(callParts);
    if (calls.length > 0) return calls;
    throw new Error(
      'the text holds no tool call in JSON, such as {"tool": "bash", "args": {"command": "ls"}}',
    );
  }
  if (reading !== 'command') return [{ reading, urls: contents.flatMap(significantLines) }];
  const found =
    fences.length > 0 && !isShellText(text)
      ? [
          commandIn(outside),
          ...fences.map(({ language, code }) =>
            commandIn(code, WINDOWS_LANGUAGE.test(language) ? 'windows' : 'posix'),
          ),
        ]
      : [hasPrompt(text) ? commandIn(text) : undefined];
  return found.some(Boolean) ? found.flatMap(commandParts) : commandParts(asCommand(text));
}
