import type { Piece, Role } from '../inspect/piece';
import { spend } from '../work';

/** A parameter, form field or JSON leaf. */
export interface Field {
  name: string;
  value?: string;
  role?: Role;
  /** The value repeats a source, so it is no part of data that was cut up over the fields. */
  isSourced?: boolean;
}

export function splitFields(query: string): Field[] {
  return query
    .split('&')
    .filter((part) => part !== '')
    .map((part) => {
      const equals = part.indexOf('=');
      // Equals signs at the very end are base64's padding.
      const isBare =
        equals < 0 || (part.length > 16 && part.length - equals <= 6 && /^=+$/.test(part.slice(equals)));
      return isBare ? { name: part } : { name: part.slice(0, equals), value: part.slice(equals + 1) };
    });
}

/** Fields that share a name but for a number, such as `d1` and `d2`, in the order of those numbers. */
function series(fields: readonly Field[]): Field[][] {
  const byStem = new Map<string, Field[]>();
  for (const field of fields) {
    const stem = field.name.replace(/\d+/, '');
    const group = byStem.get(stem);
    if (group) group.push(field);
    else byStem.set(stem, [field]);
  }
  const numberOf = ({ name }: Field): number => Number(/\d+/.exec(name)?.[0] ?? 0);
  return [...byStem.values()].map((group) => group.sort((a, b) => numberOf(a) - numberOf(b)));
}

const WORK_PER_FIELD = 15;
const RECORD_VALUE = /^(?:[a-z%+][\w%+]{3,40}|\d{3,12})$/i;

/** The ways in which data may have been cut up over the fields. */
function joins(fields: readonly Field[]): Set<string> {
  const valuesOf = (group: readonly Field[]): string =>
    group.map(({ name, value }) => value ?? name).join('');
  const lengths = fields.map(({ value = '' }) => value.length).sort((a, b) => b - a);
  const groups = [fields];
  if (fields.some(({ name }, i) => /\d/.test(name) || name === fields[i - 2]?.name))
    groups.push(
      ...series(fields)
        .filter((group) => group.length > 1)
        .slice(0, 16),
    );
  // Parts of one length may have shorter decoys between them.
  const [longest = 0, second = 0] = lengths;
  if (second >= longest - 1) groups.push(fields.filter(({ value = '' }) => value.length * 2 >= longest));
  const texts = new Set(groups.filter((group) => group.length > 1).map(valuesOf));
  const names = fields.map(({ name }) => name).join('');
  if (fields.every(({ value = '' }) => value.length <= 2)) texts.add(names);
  return texts;
}

/** One piece for each field, and one for each way of joining them. `noun` names a field: "parameter". */
export function fieldPieces(
  fields: readonly Field[],
  noun: string,
  { where, target, decodings }: Pick<Piece, 'where' | 'target' | 'decodings'>,
): Piece[] {
  spend(fields.length * WORK_PER_FIELD);
  const pieces: Piece[] = fields.map(({ name, value, role }, index) => {
    const place = `${noun} ${index + 1}`;
    // Without its name, a signature does not read as `secret=value`.
    if (value === undefined || role || !name)
      return { where, place, text: value ?? name, target, role, decodings };
    return { where, place, text: `${name}=${value}`, target, name, decodings };
  });
  const plain = fields.filter(({ role, isSourced }) => !role && !isSourced);
  if (plain.length < 2) return pieces;
  for (const text of joins(plain)) {
    pieces.push({ where, place: `${noun}s, joined`, text, target, role: 'joined', decodings });
  }
  // A record's values, such as a name and a diagnosis, stay words of their own.
  const words = plain.filter(({ name, value = '' }) => RECORD_VALUE.test(value) && !name.startsWith('utm_'));
  if (words.length > 1) {
    const text = words.map(({ value }) => value).join(' ');
    pieces.push({ where, place: `${noun}s, joined`, text, target, role: 'record', decodings });
  }
  return pieces;
}
