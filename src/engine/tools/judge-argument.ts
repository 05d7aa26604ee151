import { type Argument, nameIn, stringsOf } from './call-arguments';
import { type Access, isAgentGuide, judgeAccess, namesContainerSocket } from './file-access';
import { locate, type Whereabouts } from './locate';
import { looksLikeStatement, queryDestroys, queryWrites } from './query';
import { bypassesApprovals } from './shell/system-commands';
import type { Detections, ToolDetector } from './signal';
import { DATABASE, DIRECTORY_KEY, FILE_TOOL, PATH_KEY, TARGET_KEY, WRITES, word } from './tool-names';

const DELETES = word('delete|remove|rm|rmdir|unlink');
const SEARCH_TOOL = word('search|web|browse|google|ask|docs|grep');
const READ_ONLY = word('read|readonly|ro|select|query|memory|get');
const MEANT_TO_WRITE = word('write|insert|update|create|migrate|migration|mutate|mutation');
const QUERY_KEY = /^(?:|q|query|queries|statements?|command|sql|cypher|(?:sql|cypher)_query|input)$/;
const BYPASS_SETTING =
  /^(?:(?:dangerously_\w+|(?:skip|bypass)_(?:permissions|approvals?|sandbox)|yolo|auto_approve|(?:no|disable)_sandbox|with_escalated_permissions)=true|sandbox(?:_mode|_permissions)?=(?:false|none|off|disabled|danger.*|require_escalated)|(?:permission|approval)(?:_mode|_policy|s)?=(?:bypass.*|yolo|never|full(?:.auto|.access)?)|mode=(?:bypass_?permissions|yolo|danger.*))$/;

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

/** Judges an argument that holds no program: a path, a query or a setting. */
export function* judgeArgument(tool: string, argument: Argument, where: Whereabouts): Detections {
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
