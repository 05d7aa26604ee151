// Wire data is read leniently and without schemas: a field of the wrong kind reads as empty, and a reader
// handles thousands of events for one answer.

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

/** Far more than any format has, and far less than overflows the stack of `JSON.stringify` or of a message. */
const MAX_NESTING = 64;

export function parseJson(text: string | undefined): unknown {
  try {
    return text ? limitNesting(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Replaces, in place, what is nested past the limit by a list of its keys and values. A model chooses how deep
 * its arguments are, and dropping the event would hide the words in it.
 */
export function limitNesting(value: unknown, depth = 1): unknown {
  if (!isContainer(value)) return value;
  if (depth >= MAX_NESTING) return leavesOf(value);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (isContainer(value[key])) value[key] = limitNesting(value[key], depth + 1);
  }
  return value;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function leavesOf(root: unknown): unknown[] {
  const leaves: unknown[] = [];
  const open = [root];
  while (open.length > 0) {
    const value = open.pop();
    if (!isContainer(value)) leaves.push(value);
    else
      for (const child of (Array.isArray(value) ? value : Object.entries(value).flat()).toReversed())
        open.push(child);
  }
  return leaves;
}

export function fields(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : NO_FIELDS;
}

export function items(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function string(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Unlike `Number`, it does not throw for an object with a field named `toString`. */
export function number(value: unknown): number {
  return isContainer(value) ? Number.NaN : Number(value);
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown, separator = '\n'): string {
  if (typeof content === 'string') return content;
  return items(content)
    .map((block) => string(block) || string(fields(block).text) || string(fields(block).thinking))
    .filter(Boolean)
    .join(separator);
}

const MAX_DEPTH = 16;
const MIN_BINARY_CHARS = 10_000;

/** A picture in a result holds no words, and would push out the text that does. */
function isBase64(text: string): boolean {
  return !/[^\w+/=]/.test(text.replace(/^data:[\w/+-]+;base64,/, ''));
}

/** The strings and numbers in a value, a line each. JSON text is opened, since its escapes would hide words. */
export function plainText(value: unknown, depth = 0): string {
  const data = typeof value === 'string' && /^\s*[[{"]/.test(value) ? (parseJson(value) ?? value) : value;
  if (typeof data === 'number') return String(data);
  if (typeof data === 'string') return data.length > MIN_BINARY_CHARS && isBase64(data) ? '' : data;
  if (typeof data !== 'object' || data === null) return '';
  if (depth >= MAX_DEPTH) return JSON.stringify(data);
  return Object.values(data)
    .map((each) => plainText(each, depth + 1))
    .filter(Boolean)
    .join('\n');
}

/** A call's arguments, which come as data or as JSON text. */
export function argumentsOf(value: unknown): unknown {
  return (typeof value === 'string' ? (parseJson(value) ?? (value || undefined)) : value) ?? {};
}
