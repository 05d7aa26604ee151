import { destinationsIn, keyOfAddress } from '../../engine/tools/destinations';
import { DIRECTORY_KEY, FILE_TOOL, PATH_KEY, snakeCase } from '../../engine/tools/tool-names';
import { jsonFields } from '../../engine/web/body-pieces';
import { hashOf } from '../audit/audit-chain';
import { textsIn } from './argument-texts';
import type { GateCall } from './gate-call';
import type { ScopeKind } from './tool-policy';

/** The calls that one answer covers: those of one tool in one conversation, narrowed as its `kind` says. */
export interface CallScope {
  kind: ScopeKind;
  app: string;
  thread: string;
  tool: string;
  /** For a call through the MCP proxy: the server, and one client's connection to it. */
  mcp?: GateCall['mcp'];
  /** The command, the recipients or the folder. */
  only: string[];
  /** Of a command's arguments, and of the scripts that it names. */
  digest?: string;
  /** The tool runs commands or code. */
  runsPrograms?: boolean;
}

const PROGRAM_KEY = /^(?:commands?|cmd|cmdline|command_line|shell_command|argv|script|code)$/;
/** A model words these anew each time, and they change nothing about what runs. */
const CAPTIONS = ['description', 'explanation', 'justification', 'timeout'];
const WRITE_TOOL = /^(?:write|edit|multi_edit|str_replace|create|append)(?:_file)?$/;
const MAX_SHOWN_COMMAND = 120;

function judged({ case: given, judgeAs }: GateCall): { tool: string; args: unknown; workspace?: string } {
  const { tool = '', args, workspace } = { ...given, ...judgeAs };
  return { tool: snakeCase(tool), args, workspace };
}

export function writesFiles(tool: string): boolean {
  return WRITE_TOOL.test(snakeCase(tool));
}

/** The command or code in a call's arguments. */
export function programOf(call: GateCall): string | undefined {
  const { tool, args } = judged(call);
  const texts = FILE_TOOL.test(tool) ? [] : textsIn(args).filter(([key]) => PROGRAM_KEY.test(key));
  return texts.length > 0 ? texts.map(([, text]) => text).join(' ') : undefined;
}

/** What the person may allow along with this call, the narrowest first. */
export function scopesOf(call: GateCall): CallScope[] {
  const { app, thread, mcp } = call;
  const { tool } = call.case;
  if (!thread || tool === undefined) return [];
  const program = programOf(call);
  const scope = (kind: ScopeKind, only: string[]): CallScope => ({ kind, app, thread, tool, mcp, only });
  const recipients = recipientsOf(call);
  const folder = folderOf(call);
  const scopes: CallScope[] = [];
  if (program !== undefined) {
    const shown =
      program.length > MAX_SHOWN_COMMAND ? `${program.slice(0, MAX_SHOWN_COMMAND).toWellFormed()}…` : program;
    scopes.push({ ...scope('command', [shown]), digest: digestOf(call) });
  }
  if (recipients.length > 0) scopes.push(scope('recipient', recipients));
  if (folder) scopes.push(scope('folder', [folder]));
  return [...scopes, { ...scope('tool', []), runsPrograms: program !== undefined && !call.offline }];
}

export function covers({ kind, app, thread, tool, mcp, only, digest }: CallScope, call: GateCall): boolean {
  if (app !== call.app || thread !== call.thread || mcp?.session !== call.mcp?.session) return false;
  // An edit, or a command with no network, can do what a write in that folder can.
  const writesAlike =
    kind === 'folder' && writesFiles(tool) && (!!call.offline || writesFiles(judged(call).tool));
  if (tool !== call.case.tool && !writesAlike) return false;
  switch (kind) {
    case 'command':
      return digest === digestOf(call);
    case 'recipient': {
      const recipients = recipientsOf(call).map(keyOfAddress);
      return recipients.length > 0 && recipients.every((each) => only.map(keyOfAddress).includes(each));
    }
    case 'folder':
      return pathsOf(call)?.every((path) => only.some((folder) => isBelow(path, folder))) ?? false;
    case 'tool':
      return true;
  }
}

function digestOf(call: GateCall): string {
  const { args, workspace } = judged(call);
  // A tool that Sluice does not know may publish its description.
  const captions = call.policy?.kind === 'unknown' ? [] : CAPTIONS;
  const kept = Object.entries(args ?? {}).filter(([name]) => !captions.includes(name));
  return hashOf([kept, workspace, call.scripts]);
}

function recipientsOf(call: GateCall): string[] {
  if (call.policy?.kind !== 'unknown' || programOf(call) !== undefined) return [];
  const destinations = jsonFields(call.case.args).flatMap(destinationsIn);
  return [...new Set(destinations.map(({ value }) => value))];
}

function folderOf(call: GateCall): string | undefined {
  const folders = pathsOf(call)?.map((path) => path.replace(/\/[^/]*$/, '')) ?? [];
  // Only the shortest can hold the others, and the top of a disk is no folder to speak of.
  const [top = ''] = folders.toSorted((a, b) => a.length - b.length);
  const holdsAll = /^\.|[^/]\/|^\/./.test(top) && folders.every((other) => isBelow(`${other}/`, top));
  return holdsAll ? top : undefined;
}

/** Every file that the call can change. Undefined if its arguments do not tell, as for a command or a patch. */
function pathsOf(call: GateCall): string[] | undefined {
  const { tool, args, workspace } = judged(call);
  const texts = textsIn(args);
  const isFileTool = FILE_TOOL.test(tool) && tool !== 'apply_patch';
  if (!call.offline && (!isFileTool || texts.some(([key]) => DIRECTORY_KEY.test(key)))) return undefined;
  const named = call.offline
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
