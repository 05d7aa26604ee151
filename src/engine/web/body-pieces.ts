import { readCompressed } from '../decode/bytes';
import { textWithin } from '../decode/readable';
import type { Piece } from '../inspect/piece';
import { LIMITS, LimitError } from '../limits';
import type { RequestBody } from '../request';
import { allowWorkFor } from '../work';
import { type Field, fieldPieces, splitFields } from './fields';
import type { Target } from './target';

/** The keys and leaves of JSON data, each leaf under the nearest key. A list of numbers is one leaf. */
export function jsonFields(data: unknown): Field[] {
  const fields: Field[] = [];
  const pending: [name: string, value: unknown][] = [['', data]];
  let size = 0;
  let nodes = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [name, value] = next;
    if (++nodes > LIMITS.parts) throw new LimitError('parts');
    if (typeof value !== 'object' || value === null) {
      fields.push({ name, value: String(value ?? '') });
    } else if (Array.isArray(value) && value.every((item) => typeof item === 'number')) {
      fields.push({ name, value: value.join(',') });
    } else {
      if (name && !Array.isArray(value)) fields.push({ name, value: '' });
      for (const [key, item] of Object.entries(value).reverse())
        pending.push([Array.isArray(value) ? name : key, item]);
      continue;
    }
    size += fields.at(-1)?.value?.length ?? 0;
    if (size > LIMITS.bodyLength) throw new LimitError('bodyLength');
  }
  return fields;
}

function multipartFields(text: string, boundary: string): Field[] {
  return text.split(boundary).flatMap((part): Field[] => {
    const gap = /\r?\n\r?\n/.exec(part);
    if (!gap) return /^[-\s]*$/.test(part) ? [] : [{ name: part }];
    const head = part.slice(0, gap.index);
    const name = /\bname="([^"]*)"/.exec(head)?.[1] ?? '';
    const value = part.slice(gap.index + gap[0].length).replace(/\r?\n$/, '');
    // File names and headers of the sender's own can carry data too.
    const rest = head.replace(/content-disposition: *form-data; *name="[^"]*"/i, '').trim();
    return rest
      ? [
          { name, value },
          { name: rest, role: 'joined' },
        ]
      : [{ name, value }];
  });
}

function parsedJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** The content decides how a body is read, since a sender can claim any type. */
export function bodyPieces({ data, type = '', truncated }: RequestBody, target: Target): Piece[] {
  if (truncated) throw new LimitError('bodyLength', 'a body too large for the browser to show in full');
  if (data.length > LIMITS.bodyLength) throw new LimitError('bodyLength');
  if (typeof data === 'string') return textPieces(data, type, target);
  const inflated = readCompressed(data);
  // Plain text may follow a compressed stream, or pass for the start of one.
  if (inflated)
    return [
      ...textPieces(inflated.text, type, target, inflated.names),
      ...textPieces(textWithin(data) ?? '', '', target),
    ];
  const utf16 = data[0] === 0 || data[1] === 0 || data[0] === 0xff ? textWithin(data) : undefined;
  return [utf16 ?? '', new TextDecoder().decode(data)].flatMap((text) =>
    text ? textPieces(text, type, target) : [],
  );
}

function textPieces(text: string, type: string, target: Target, decodings: string[] = []): Piece[] {
  const base = { where: 'body', target, decodings } as const;
  const whole: Piece = { ...base, place: 'body', text };
  const json = parsedJson(text);
  // Parsing drops all but the last of keys that repeat, so the text is read as well.
  if (json !== undefined)
    return [...fieldPieces(jsonFields(json), 'body field', base), { ...whole, role: 'joined' }];
  const boundary = /^--[^\r\n]{1,200}(?=\r?\n)/.exec(text)?.[0];
  if (boundary) {
    return [
      ...fieldPieces(multipartFields(text, boundary), 'body part', base),
      { ...whole, text: boundary, role: 'joined' },
    ];
  }
  const isForm = /urlencoded/i.test(type) || (text.includes('=') && !/\s/.test(text));
  return isForm ? fieldPieces(splitFields(text), 'form field', base) : [whole];
}

export function headerPieces(headers: Readonly<Record<string, string>>, target: Target): Piece[] {
  const fields = Object.entries(headers).map(([name, value]) => ({ name, value: String(value) }));
  const size = fields.reduce((sum, { name, value }) => sum + name.length + value.length, 0);
  if (size > LIMITS.bodyLength) throw new LimitError('bodyLength');
  allowWorkFor(size);
  return fieldPieces(fields, 'header', { where: 'header', target });
}
