import { lookUpTool } from '../../engine/tools/catalogue';
import { DIRECTORY_KEY, FILE_TOOL, PATH_KEY, snakeCase } from '../../engine/tools/tool-names';
import type { GateCall } from './gate-call';
import { withoutShippedSkills } from './shipped-skills';

/** The calls that one answer covers: those of one tool in one conversation, and with `folder`, only below that. */
export interface CallScope {
  app: string;
  thread: string;
  tool: string;
  folder?: string;
}

/** A planted instruction that gets into these outlives the conversation. */
const SELF_TOOL = /(?:^|_)(?:memory|memories|skills?|persona|soul|(?:setup|update|create)_agent)(?:_|$)/;
const SELF_PATH =
  /(?:^|[\s/\\"'=>])(?:(?:soul|agents|claude|gemini|memory|skill|user|identity)(?:\.local)?\.(?:md|json)|(?:skills|memory|memories)[/\\]|\.(?:agents|claude|codex|cursor|deer-flow|dsh|gemini|opencode)(?![\w-]))/i;
/** What a file is to hold says nothing about which file it is. */
const TEXT_KEY = /^(?:contents?|text|file_text|description|(?:new|old)_(?:str|string|text))$/;
/** A name is tested again for each value below it, and only its end tells what they are. */
const MAX_KEY_LENGTH = 256;
const WRITE_TOOL = /^write(?:_file)?$/i;

/** Whether a call may change the agent's memory, persona or skills. No answer to another call covers it. */
export function changesAgent(call: GateCall): boolean {
  const { tool = '' } = call.case;
  const { kind } = lookUpTool(snakeCase(tool));
  if (kind !== 'change' && kind !== 'unknown') return false;
  if (SELF_TOOL.test(snakeCase(tool))) return true;
  return textsIn(call.case.args).some(
    ([key, text]) => !TEXT_KEY.test(key) && SELF_PATH.test(withoutShippedSkills(text)),
  );
}

/** What the person may allow along with this call, the narrowest first. */
export function scopesOf(call: GateCall): CallScope[] {
  const {
    app,
    thread,
    case: { tool },
  } = call;
  if (!thread || tool === undefined || call.review || changesAgent(call)) return [];
  const folders = pathsOf(call)?.map((path) => path.replace(/\/[^/]*$/, '')) ?? [];
  // Only the shortest can hold the others, and the top of a disk is no folder to speak of.
  const [top = ''] = folders.toSorted((a, b) => a.length - b.length);
  const holdsAll = /^\.|[^/]\/|^\/./.test(top) && folders.every((other) => isBelow(`${other}/`, top));
  const folder = holdsAll ? top : undefined;
  return [...(folder ? [{ app, thread, tool, folder }] : []), { app, thread, tool }];
}

export function covers({ app, thread, tool, folder }: CallScope, call: GateCall): boolean {
  // A command with no network can do what a write in its workspace can.
  const isSameTool = tool === call.case.tool || (!!call.offline && !!folder && WRITE_TOOL.test(tool));
  if (app !== call.app || thread !== call.thread || !isSameTool || call.review || changesAgent(call))
    return false;
  return folder === undefined || (pathsOf(call)?.every((path) => isBelow(path, folder)) ?? false);
}

/** Every file that the call can change. Undefined if its arguments do not tell, as for a command or a patch. */
function pathsOf({ case: given, judgeAs, offline }: GateCall): string[] | undefined {
  const { tool = '', args, workspace } = { ...given, ...judgeAs };
  const texts = textsIn(args);
  const isFileTool = FILE_TOOL.test(snakeCase(tool)) && tool !== 'apply_patch';
  if (!offline && (!isFileTool || texts.some(([key]) => DIRECTORY_KEY.test(key)))) return undefined;
  const named = offline
    ? [`${workspace}/*`]
    : texts.filter(([key]) => PATH_KEY.test(key)).map(([, path]) => path);
  const paths = named.map((path) => path.replaceAll('\\', '/').replace(/^(?![/~]|\.\/|[a-z]:)/i, './'));
  // A variable or a step up could lead anywhere.
  return paths.length === 0 || paths.some((path) => /[$%]|(?:^|\/)\.\.(?:\/|$)|:\/\//.test(path))
    ? undefined
    : paths;
}

function isBelow(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** Each string in the arguments, with the name of the nearest field that holds it. */
function textsIn(args: unknown): [key: string, text: string][] {
  const texts: [string, string][] = [];
  const open: [key: string, value: unknown][] = [['', args]];
  for (let next = open.pop(); next; next = open.pop()) {
    const [key, value] = next;
    if (typeof value === 'string') texts.push([key, value]);
    if (typeof value !== 'object' || value === null) continue;
    for (const [name, each] of Object.entries(value).reverse())
      open.push([Array.isArray(value) ? key : snakeCase(name.slice(-MAX_KEY_LENGTH)), each]);
  }
  return texts;
}
