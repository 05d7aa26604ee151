import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { isRecord } from '../json-values';
import { removeFromJson } from './remove-from-json';

/** One entry of `hooks.EVENT`, as Claude Code, Codex and Gemini CLI all write it. */
export interface HookGroup {
  matcher?: string;
  hooks: [Record<string, unknown>];
}

const BOM = '\uFEFF';

/**
 * The text of a settings file with `wanted` as its only hooks that `isOurs`. All else stays as it is, comments
 * included, and a hook that is there already keeps its place: Codex files its trust in a hook under that.
 * Throws if the text is not settings.
 */
export function withHooks(
  original: string,
  wanted: Record<string, HookGroup>,
  isOurs: (hook: unknown) => boolean,
): string {
  let text = original.replace(BOM, (mark, at) => (at === 0 ? '' : mark));
  if (text.trim() === '') text = '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent[0] === ' ' ? indent.length : 4,
  };
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, ['hooks', ...path], value, { formattingOptions }));
  };
  const remove = (...path: JSONPath): void => {
    text = removeFromJson(text, ['hooks', ...path]);
  };

  const before = hooksIn(text);
  for (const event of new Set([...Object.keys(before), ...Object.keys(wanted)])) {
    const group = Object.hasOwn(wanted, event) ? wanted[event] : undefined;
    const groups = before[event] ?? [];
    if (!Array.isArray(groups)) {
      if (group) throw new Error(`its "hooks.${event}" is not a list`);
      continue;
    }
    const own = groups.findIndex((each) => handlersOf(each).length === 1 && isOurs(handlersOf(each)[0]));
    const kept = group ? own : -1;
    // From the end, so that a removal moves nothing that is still to be visited.
    for (let index = groups.length - 1; index >= 0; index--) {
      const handlers = handlersOf(groups[index]);
      const others = handlers.filter((handler) => !isOurs(handler));
      if (index === kept) {
        if (JSON.stringify(groups[index]) !== JSON.stringify(group)) set([event, index], group);
      } else if (others.length < handlers.length) {
        if (others.length === 0) remove(event, index);
        else
          for (let at = handlers.length - 1; at >= 0; at--)
            if (isOurs(handlers[at])) remove(event, index, 'hooks', at);
      }
    }
    if (group && kept < 0) set([event, -1], group);
    else if (groups.length > 0 && isDeepStrictEqual(hooksIn(text)[event], [])) remove(event);
  }
  if (Object.keys(before).length > 0 && Object.keys(hooksIn(text)).length === 0) remove();

  // With a key that stands twice, the edit goes to the first and the agent reads the last.
  const after = hooksIn(text);
  const count = Object.values(after).flat().flatMap(handlersOf).filter(isOurs).length;
  if (count !== Object.keys(wanted).length) throw new Error('it has a key twice');
  return original.startsWith(BOM) ? BOM + text : text;
}

function handlersOf(group: unknown): unknown[] {
  return isRecord(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function hooksIn(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`line ${line} is not JSON (${printParseErrorCode(error.error)})`);
  }
  if (!isRecord(settings)) throw new Error('it is not a JSON object');
  const { hooks = {} } = settings;
  if (!isRecord(hooks)) throw new Error('its "hooks" is not an object');
  return hooks;
}
