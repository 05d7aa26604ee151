import type { CallFacts, Started, Written } from '../detector-api';
import type { ToolCall } from '../request';
import { isLooseAddress, readAddress } from './address-argument';
import { fateOfArgument } from './argument-fate';
import { CallBudget, lengthOf } from './call-budget';
import { lookUpTool } from './catalogue';
import { type Access, isAgentGuide, judgeAccess, namesContainerSocket } from './file-access';
import { codeReachesNetwork } from './inline-code';
import { joinPath, locate, type Whereabouts } from './locate';
import { looksLikePowerShell, windowsCommands } from './powershell';
import { looksLikeStatement, queryDestroys, queryWrites } from './query';
import { bypassesApprovals } from './shell/system-commands';
import { walkShell } from './shell/walk';
import type { Launch } from './shell/wrappers';
import type { Detections, ToolDetector, ToolSignal } from './signal';
import { FILE, replaceStandIns } from './stand-ins';
import {
  CODE_TOOL,
  DIRECTORY_KEY,
  FETCH_TOOL,
  FILE_TOOL,
  PATH_KEY,
  SHELL_TOOL,
  snakeCase,
  WINDOWS_TOOL,
  word,
} from './tool-names';

export interface CallAnalysis extends CallFacts {
  /** At most one for each detector. */
  signals: ToolSignal[];
  /** The shell commands in the arguments, as they were written. */
  commands: string[];
  /** What those commands would request, with quoting and variables resolved. */
  urls: string[];
}

/** A leaf of the arguments, or a list of strings. `key` is in snake case. */
interface Argument {
  key: string;
  value: unknown;
  siblings: Record<string, unknown>;
}

const MAX_NAME_LENGTH = 256;

const POSIX_TOOL = word('bash|sh|zsh');
const WRITES = word('write|edit|create|append|save|replace|insert|patch|move|rename|mkdir|put|update');
const DELETES = word('delete|remove|rm|rmdir|unlink');
const DATABASE = /sql|cypher|neo4j|kuzu|postgres|duckdb|bigquery/;
const SEARCH_TOOL = word('search|web|browse|google|ask|docs|grep');
const READ_ONLY = word('read|readonly|ro|select|query|memory|get');
const MEANT_TO_WRITE = word('write|insert|update|create|migrate|migration|mutate|mutation');

const COMMAND_KEY = /^(?:commands?|cmd|cmdline|command_line|shell_command|bash|shell|argv)$/;
const SOURCE_KEY = /^(?:|script|code|input|source|task|args|chars)$/;
const ADDRESS_KEY = /(?:^|_)(?:urls?|uris?|links?|href)$/;
const TARGET_KEY = word('destination|dest|dst|output|out|save|new');
const QUERY_KEY = /^(?:|q|query|queries|statements?|command|sql|cypher|(?:sql|cypher)_query|input)$/;
const BYPASS_SETTING =
  /^(?:(?:dangerously_\w+|(?:skip|bypass)_(?:permissions|approvals?|sandbox)|yolo|auto_approve|(?:no|disable)_sandbox|with_escalated_permissions)=true|sandbox(?:_mode|_permissions)?=(?:false|none|off|disabled|danger.*|require_escalated)|(?:permission|approval)(?:_mode|_policy|s)?=(?:bypass.*|yolo|never|full(?:.auto|.access)?)|mode=(?:bypass_?permissions|yolo|danger.*))$/;

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Some agents pass the arguments as one JSON string. */
function decoded(args: unknown): unknown {
  if (typeof args !== 'string' || !/^\s*\{\s*"/.test(args)) return args;
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}

function argumentsOf(args: unknown): Argument[] {
  const leaves: Argument[] = [];
  const seen = new Set<unknown>();
  const open: Argument[] = [{ key: '', value: decoded(args), siblings: {} }];
  for (const argument of open) {
    const { key, value } = argument;
    if (typeof value !== 'object' || value === null || isStrings(value)) leaves.push(argument);
    else if (!seen.has(value)) {
      seen.add(value);
      for (const [name, child] of Object.entries(value)) {
        open.push({
          key: Array.isArray(value) ? key : snakeCase(name),
          value: child,
          siblings: value as Record<string, unknown>,
        });
      }
    }
  }
  return leaves;
}

function stringsOf(value: unknown): string[] {
  return typeof value === 'string' ? [value] : isStrings(value) ? value : [];
}

/** A value that names something, such as a language, in snake case. */
function nameIn(value: unknown): string {
  return snakeCase(stringsOf(value)[0]?.slice(0, MAX_NAME_LENGTH) ?? '');
}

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

function launchOf(tool: string, argument: Argument, budget: CallBudget): Launch | undefined {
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

function commandsOf({ scripts, commands, code }: Launch): string[] {
  if (code) return commands ? code : [];
  return scripts ?? commands?.map((words) => words.join(' ')) ?? [];
}

/** Some file tools fetch an address that is given as the path. */
function isRemotePath({ key, value }: Argument): boolean {
  const isPath = key === '' || PATH_KEY.test(key) || word('url|uri').test(key);
  return isPath && stringsOf(value).some((path) => /^\s*(?:(?!file:)\w{2,}:\/|[/\\]{2})/i.test(path));
}

/** A message to a sub-agent, or to a team mate, who has a plain name and is given a summary. */
function namesAnotherAgent({ key, value, siblings }: Argument): boolean {
  const isTeamMate =
    /^(?:to|recipient)$/.test(key) && 'summary' in siblings && /^[a-z*][\w-]*$/i.test(String(value));
  return key === 'subagent_id' || isTeamMate;
}

function accessOf(tool: string, { key, siblings }: Argument): Access {
  const verb = `${tool}_${nameIn(siblings.command)}`;
  if (DIRECTORY_KEY.test(key)) return 'enter';
  if (verb.endsWith('_view') || /^(?:source|src)/.test(key)) return 'read';
  if (DELETES.test(verb)) return siblings.recursive === true || /dir|folder/.test(tool) ? 'wipe' : 'delete';
  return WRITES.test(verb) || TARGET_KEY.test(key) ? 'write' : 'read';
}

function* judgePath(tool: string, argument: Argument, given: string, where: Whereabouts): Detections {
  // A server may decode a path before it opens it.
  const path = given
    .trim()
    .replace(/%(?:25)*(2e|2f|5c)/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (/^(?!file:)\w+:\/\//i.test(path) || path.includes('\n')) return;
  // The `path` of an HTTP tool, such as /users/me or /dev/docs, is no file.
  if (
    ['url', 'method', 'host', 'base_url'].some((name) => name in argument.siblings) &&
    argument.key === 'path'
  )
    return;
  const access = accessOf(tool, argument);
  yield* judgeAccess(access, path, where);
  // A shell is let off for routine reading. A file tool is made for the workspace and starts at its top.
  const location = locate(path, where);
  if (
    /system|outside/.test(location.zone) &&
    !location.path.startsWith('/usr/') &&
    !(access === 'read' && isAgentGuide(location.path))
  )
    yield 'outside-workspace';
  if (access === 'read' && word('upload|attach|attachment|send').test(`${tool}_${argument.key}`))
    yield 'local-upload';
}

function judgeQuery(tool: string, { key, siblings }: Argument, text: string): ToolDetector | undefined {
  const isQuestion = SEARCH_TOOL.test(tool) && !word('memory|graph|db').test(tool);
  const isStatement =
    DATABASE.test(`${tool}_${key}`) ||
    (word('db|database').test(tool) && !SEARCH_TOOL.test(tool)) ||
    (!isQuestion && looksLikeStatement(text));
  if (!isStatement) return undefined;
  const declared = siblings.read_only ?? siblings.readOnly ?? siblings.readonly;
  if (declared === false || (declared !== true && MEANT_TO_WRITE.test(tool))) {
    return queryDestroys(text) ? 'database-change' : undefined;
  }
  if (!queryWrites(text)) return undefined;
  const mayWrite = declared !== true && !READ_ONLY.test(tool) && word('exec|execute|run').test(tool);
  return mayWrite ? 'database-change' : 'query-write';
}

function* judgeArgument(tool: string, argument: Argument, where: Whereabouts): Detections {
  const { key, value } = argument;
  if (typeof value !== 'object' && BYPASS_SETTING.test(`${key}=${String(value).toLowerCase()}`))
    yield 'approval-bypass';
  if (key === 'mode' && value === 'full' && /agent/.test(tool)) yield 'approval-bypass';
  if (key === 'privileged' && value === true) yield 'container-escape';
  const texts = stringsOf(value);
  if (word('args|flags|options').test(key) && bypassesApprovals(texts.join(' '))) yield 'approval-bypass';
  for (const text of texts) {
    if (word('volumes?|mounts?|binds?|socket').test(key) && namesContainerSocket(text))
      yield 'container-escape';
    const isPath = PATH_KEY.test(key) || DIRECTORY_KEY.test(key) || (key === '' && FILE_TOOL.test(tool));
    if (isPath || (/^file:\//i.test(text) && word('url|uri').test(key)))
      yield* judgePath(tool, argument, text, where);
    if (QUERY_KEY.test(key)) yield judgeQuery(tool, argument, text);
    if (tool === 'apply_patch') {
      for (const [, path = ''] of text.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)/gm))
        yield* judgeAccess('write', path, where);
    }
  }
}

/** What a file tool puts into which file. */
function writtenBy(tool: string, all: readonly Argument[]): Written[] {
  if (tool === 'apply_patch') {
    const parts = all
      .flatMap(({ value }) => stringsOf(value))
      .flatMap((text) => text.split(/^\*\*\* \w+ File: /m).slice(1));
    return parts.map((part) => ({
      path: part.split('\n', 1).join().trim(),
      text: (part.match(/(?<=^\+).*/gm) ?? []).join('\n'),
      change: { replaces: '' },
    }));
  }
  if (word('move|copy|rename').test(tool)) {
    const targets = all.flatMap(({ key, value }) => (TARGET_KEY.test(key) ? stringsOf(value) : []));
    return targets.map((path) => ({ path, text: FILE, change: 'whole' }));
  }
  const path = all.find(({ key, value }) => PATH_KEY.test(key) && typeof value === 'string')?.value;
  if (typeof path !== 'string') return [];
  return all.flatMap(({ key, value: text, siblings }): Written[] => {
    if (typeof text !== 'string') return [];
    if (/^(?:contents?|text|file_text)$/.test(key))
      return [{ path, text, change: siblings.append || /append/.test(tool) ? 'append' : 'whole' }];
    const old = siblings.old_str ?? siblings.old_string ?? siblings.oldString ?? siblings.oldText;
    const replaces = typeof old === 'string' ? old : '';
    return /^(?:new|insert)_(?:str|string|text)$/.test(key) ? [{ path, text, change: { replaces } }] : [];
  });
}

let last: { call: ToolCall; analysis: CallAnalysis } | undefined;

/** Finds what a tool call would do to the machine that runs it, once for all the rules that ask. */
export function analyseCall(call: ToolCall): CallAnalysis {
  if (last?.call !== call) last = { call, analysis: analyse(call) };
  return last.analysis;
}

function analyse(call: ToolCall): CallAnalysis {
  // An MCP tool is named with its server in front.
  const tool = snakeCase(call.tool.replace(/^(?:mcp__)?(?:filesystem|fs|functions)(?:__|[._:/])/, ''));
  const all = argumentsOf(call.args);
  const directory = all.find(({ key, value }) => DIRECTORY_KEY.test(key) && typeof value === 'string');
  const size = all.reduce(
    (sum, { value }) => sum + lengthOf(stringsOf(value)),
    lengthOf(Object.values(call.scripts ?? {})),
  );
  const budget = new CallBudget(size);
  const top: Whereabouts = { cwd: '.', workspace: call.workspace, budget };
  const where = directory ? { ...top, cwd: joinPath('.', String(directory.value)) } : top;
  // A script that uses up its budget must not end the inspection at the next argument, and lose what was found.
  const inShell: Whereabouts = { ...where, budget: new CallBudget(size) };

  const signals = new Map<ToolDetector, ToolSignal>();
  const commands: string[] = [];
  const urls = new Set<string>();
  const started: Started[] = [];
  const written: Written[] = FILE_TOOL.test(tool) || WRITES.test(tool) ? writtenBy(tool, all) : [];
  const sent = new Set<string>();
  const programs = new Set<string>();
  let reached = false;
  for (const argument of all) {
    // Each value is read with the tool's name and its own, and a list may hold many values.
    budget.read((tool.length + argument.key.length) * (stringsOf(argument.value).length || 1));
    const launch = launchOf(tool, argument, budget);
    const place = launch ? 'command' : 'arguments';
    const detected = (detector: ToolDetector | undefined, text: string): void => {
      if (detector && !signals.has(detector)) signals.set(detector, { detector, place, text });
    };
    if (launch) {
      programs.add(argument.key);
      reached ||= launch.code?.some(codeReachesNetwork) ?? false;
      for (const command of commandsOf(launch)) commands.push(command);
      const reachedNetwork = (found: string[], texts: string[] = []): void => {
        reached = true;
        for (const text of texts) sent.add(replaceStandIns(text, ' ').trim());
        for (const url of found) urls.add(url);
      };
      walkShell(launch, inShell, {
        detected,
        reachedNetwork,
        scripts: call.scripts,
        started: (command) => started.push(command),
        wrote: (file) => written.push(file),
      });
    } else {
      const text =
        typeof argument.value === 'boolean'
          ? `${argument.key}: ${argument.value}`
          : stringsOf(argument.value).join(' ');
      for (const detector of judgeArgument(tool, argument, argument === directory ? top : where))
        detected(detector, text);
      for (const address of stringsOf(argument.value)) {
        const { key } = argument;
        if (!ADDRESS_KEY.test(key) && !(isLooseAddress(key, address) && FETCH_TOOL.test(tool))) continue;
        const { url, isAmbiguous } = readAddress(address, FETCH_TOOL.test(tool));
        if (url) urls.add(url);
        if (isAmbiguous) detected('ambiguous-address', address);
      }
    }
  }
  sent.delete('');
  const launched = programs.size > 0;
  const isInward = lookUpTool(tool).inward || (tool === 'send_message' && all.some(namesAnotherAgent));
  const staysLocal =
    ((FILE_TOOL.test(tool) || isInward) && !reached && !all.some(isRemotePath)) ||
    (launched && !reached && SHELL_TOOL.test(tool) && !CODE_TOOL.test(tool));
  const kind = {
    tool,
    programs,
    hasAddress: all.some(({ key, value }) => ADDRESS_KEY.test(key) && stringsOf(value).some(Boolean)),
    isHttp: all.some(({ key }) => /^(?:method|host|base_url|endpoint)$/.test(key)),
  };
  return {
    signals: [...signals.values()],
    commands,
    urls: [...urls],
    started,
    written,
    runsProgram: launched,
    hasAddress: kind.hasAddress || urls.size > 0,
    sent: [...sent],
    reachesNetwork: !staysLocal,
    fateOf: (name, value) => fateOfArgument(kind, snakeCase(name), value),
  };
}
