// Wire data is read leniently and without schemas: a field of the wrong kind reads as empty, and a reader
// handles thousands of events for one answer.

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

export function parseJson(text: string | undefined): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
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
