import { lookUpTool, type ResultKind } from '../../engine/tools/catalogue';
import { outputOf } from '../../policy/conversation/conversation-event';
import { urlsIn } from '../../policy/conversation/provenance';
import { isShippedSkill } from '../../policy/tools/shipped-skills';
import { contentText, fields, items, parseJson, plainText, string } from './json';

/** A search engine's tool, with or without its MCP server's name before it. */
const WEB_SEARCH = /(^|[_-])(web|image|news|video|tavily)[_-]search$/;

/** Searches of the person's own data. */
const LOCAL_SEARCH = /^(memory|session(_event)?)_search$/;

const FILE_READERS = /^(read|read_file)$/;
const FILE_ARGUMENTS = ['path', 'file_path', 'filePath', 'file', 'filename', 'fileName', 'file_name'];
const URL_FIELD = /(^|_|[a-z](?=[A-Z]))(url|link|href|image|thumbnail|favicon|original|source|website)s?$/i;
const ECHO_FIELD = /quer(y|ies)|^(error|answer)$/i;
const JSON_LINE = /^\s*("\w+": ".*"),?$/;
const MAX_DEPTH = 8;

export function pathIn(args: unknown): string {
  return string(fields(args).path) || string(fields(args).file_path);
}

/** What a reader knows of a tool without a declaration. */
export type KnownTools = (tool: string, args: unknown) => ResultKind | undefined;

/** The tools of DeerFlow and DeepSeek Harness. */
export const builtInKind: KnownTools = (tool, args) => {
  if (FILE_READERS.test(tool) && isShippedSkill(pathIn(args))) return 'none';
  return WEB_SEARCH.test(tool) ? 'search' : lookUpTool(tool).result;
};

/** In a common format, a tool's name is its author's choice and tells nothing. */
export const noKnownTools: KnownTools = () => undefined;

/** A tool that is not known may have read anything, and what it prints may be what the model told it to. */
export function resultKind(tool: string, args: unknown): ResultKind {
  return builtInKind(tool, args) ?? 'private';
}

/** A tool's result of any shape, as text and as data. It may come in MCP's wrapping. */
export function openResult(output: unknown): { text: string; data: unknown; failed: boolean } {
  const outer = typeof output === 'string' ? (parseJson(output) ?? output) : output;
  const { content, structuredContent, isError } = fields(outer);
  const blocks = items(content ?? outer);
  const isWrapped =
    blocks.length > 0 && blocks.every((block) => /^(input_)?text$/.test(string(fields(block).type)));
  const inner = isWrapped ? contentText(blocks) : undefined;
  const data = inner === undefined ? outer : (structuredContent ?? parseJson(inner) ?? inner);
  const { error, success, status } = fields(data);
  const failed = isError === true || !!error || success === false || status === 'error';
  return { text: plainText(inner ?? outer), data, failed };
}

/** What a search asked for. */
export function queryIn(args: unknown): string {
  const { query, queries, q } = fields(args);
  return plainText(query ?? queries ?? q ?? args).replaceAll('\n', ', ');
}

/** Whether a tool may have searched the web in a way that Sluice cannot read: an unknown search, or an outside agent. */
export function maySearchUnseen(tool: string): boolean {
  return resultKind(tool, {}) === 'private' && /search|agent/i.test(tool) && !LOCAL_SEARCH.test(tool);
}

/** Completes "text from …". */
export function originOfResult(tool: string, args: unknown): string {
  if (tool.startsWith('memory_')) return 'your memory';
  if (tool === 'list_uploaded_files') return 'your uploaded files';
  const named = FILE_ARGUMENTS.map((key) => fileName(string(fields(args)[key]))).find(Boolean) ?? '';
  // Another tool's path may be a folder that it searches.
  const isFile =
    FILE_READERS.test(tool) || (lookUpTool(tool).result !== 'private' && /.\.\w{1,8}$/.test(named));
  return (isFile && named) || outputOf(tool);
}

export function fileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? '';
}

/** The data in JSON that may be cut. A string holds no line break, so a snippet cannot pose as a field's line. */
export function jsonLines(text: string): unknown {
  return (
    parseJson(text) ?? text.split('\n').map((line) => parseJson(`{${JSON_LINE.exec(line)?.[1]}}`) ?? line)
  );
}

export interface Found {
  /** What the search engine itself lists. */
  listed: string[];
  /** What stands in titles and snippets, which the pages' authors wrote. */
  quoted: string[];
}

/** The URLs in a search result, which is data or the text of it. The echo of the query is left out. */
export function urlsFound(result: unknown): Found {
  const found: Found = { listed: [], quoted: [] };
  const visit = (value: unknown, key: string, depth: number): void => {
    if (depth > MAX_DEPTH || ECHO_FIELD.test(key)) return;
    if (typeof value === 'string') {
      if (URL_FIELD.test(key) && /^https?:\/\//i.test(value)) found.listed.push(value);
      else for (const url of urlsIn(value)) found.quoted.push(url);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, key, depth + 1);
    } else {
      for (const [name, item] of Object.entries(fields(value))) visit(item, name, depth + 1);
    }
  };
  visit((typeof result === 'string' && parseJson(result)) || result, '', 0);
  return found;
}
