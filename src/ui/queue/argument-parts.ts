import type { Mark, View } from '../../engine/evidence';
import { PATH_KEY, snakeCase } from '../../engine/tools/tool-names';

/** One argument, or one value inside it. `name` is its path, such as `edits[0].old_string`. */
export interface ValuePart {
  kind: 'value';
  name: string;
  text: string;
  /** It says what the call acts on: a command, an address or a path. */
  leads: boolean;
}

/** Two arguments that hold a text before and after an edit. */
export interface EditPart {
  kind: 'edit';
  before: ValuePart;
  after: ValuePart;
}

export type ArgumentPart = ValuePart | EditPart;

/** Beyond these a list is no easier to read than JSON, and slow to draw. */
const MAX_PARTS = 60;
const MAX_NAME_CHARS = 100;
const MAX_DEPTH = 3;

const LEADING_KEY = /^(?:commands?|cmd|argv|urls?|uri|address|query|cwd|workdir)$/;
const OLD_KEY = /^old(_(?:str|string|text|content|source|code))?$/;

/**
 * A call's arguments in the order in which to read them. Every value is in exactly one part, whole. Undefined
 * when only the JSON can show them faithfully.
 */
export function argumentParts(json: string): ArgumentPart[] | undefined {
  const args = parseExactly(json);
  if (!isFilled(args) || Array.isArray(args)) return undefined;
  const leads = (part: ArgumentPart): boolean => part.kind === 'value' && part.leads;
  for (const depth of [MAX_DEPTH, 0]) {
    const parts = partsOf(args, '', depth, false);
    const fits = parts.flatMap(valuesOf).every(({ name }) => name.length <= MAX_NAME_CHARS);
    if (fits && parts.length <= MAX_PARTS)
      return [...parts.filter(leads), ...parts.filter((part) => !leads(part))];
  }
  return undefined;
}

export function valuesOf(part: ArgumentPart): ValuePart[] {
  return part.kind === 'edit' ? [part.before, part.after] : [part];
}

/** The marks of the evidence that stands in this text as it is. What had to be decoded has a view of its own. */
export function marksIn(text: string, views: readonly View[]): Mark[] {
  return views.flatMap((view) => {
    if (view.marks.length === 0) return [];
    // A view of a whole argument starts with its name.
    const isNamed = text !== '' && view.text.endsWith(`=${text}`);
    const at = isNamed ? text.length - view.text.length : text.indexOf(view.text);
    if (at < 0 && !isNamed) return [];
    return view.marks
      .filter(({ end }) => end + at > 0)
      .map((mark) => ({ ...mark, start: Math.max(0, mark.start + at), end: mark.end + at }));
  });
}

/** Parsing would lose a repeated name or a long number's last digits. An alert's JSON is indented. */
function parseExactly(json: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    return [0, 2].some((indent) => JSON.stringify(value, null, indent) === json) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isFilled(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

function partsOf(holder: object, path: string, depth: number, inLeading: boolean): ArgumentPart[] {
  const fields = new Map<string, unknown>(Object.entries(holder));
  const isList = Array.isArray(holder);
  const nameOf = (key: string): string => {
    if (isList) return `${path}[${key}]`;
    // An odd name is quoted, so that it cannot pass for another's path or for Sluice's own words.
    return `${path}${path && '.'}${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)}`;
  };
  // A path inside one of several edits stays beside its edit.
  const leads = (key: string): boolean =>
    path ? inLeading && isList : LEADING_KEY.test(snakeCase(key)) || PATH_KEY.test(snakeCase(key));
  const partFor = (key: string): ValuePart => {
    const value = fields.get(key);
    const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
    return { kind: 'value', name: nameOf(key), text, leads: leads(key) };
  };
  const [oldKey, newKey] = editKeys(fields) ?? [];
  return [...fields].flatMap(([key, value]): ArgumentPart[] => {
    if (key === newKey) return [];
    if (key === oldKey && newKey) return [{ kind: 'edit', before: partFor(key), after: partFor(newKey) }];
    return depth > 0 && isFilled(value) ? partsOf(value, nameOf(key), depth - 1, leads(key)) : [partFor(key)];
  });
}

/** Each agent has its own names for an edit's two texts: `old_str`, `old_string`, `oldString`, `oldText`. */
function editKeys(fields: ReadonlyMap<string, unknown>): [string, string] | undefined {
  for (const [key, value] of fields) {
    const partner = OLD_KEY.test(snakeCase(key)) ? key.replace(/^old/, 'new') : key === 'search' && 'replace';
    if (partner && partner !== key && typeof value === 'string' && typeof fields.get(partner) === 'string')
      return [key, partner];
  }
  return undefined;
}
