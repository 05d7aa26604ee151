import { decodePercent } from '../decode/escapes';
import type { Sources } from '../engine-api';
import type { DataPlace } from '../rules/places';
import { spend } from '../work';
import { splitFields } from './fields';
import { repeatsSource } from './source-hosts';
import type { Target } from './target';

/** What several requests have in one position, such as their second path segment, in their order. */
interface Cells {
  where: DataPlace;
  members: Target[];
  values: string[];
  /** The label, segment or parameter that it is, or is a part of. */
  field: string;
  /** Each value is only a part of a label, segment or parameter. */
  isPart: boolean;
  /** It is a file's name or a parameter: where a server looks for what to send. */
  isLast: boolean;
}

export interface Column extends Cells {
  /** Its values are small numbers, each of them once. */
  isCounter: boolean;
  isNumeric: boolean;
  /** How many different values it has that could name a picture. */
  nameCount: number;
}

function columnOf(cells: Cells): Column {
  const { values } = cells;
  const isSmallNumber = (value: string): boolean => /^\d{1,4}$/.test(value);
  return {
    ...cells,
    isCounter: values.every(isSmallNumber) && new Set(values).size === values.length,
    isNumeric: values.every((value) => /^\d+$/.test(value)),
    nameCount: new Set(values.filter((value) => value.length > 3 && !isSmallNumber(value))).size,
  };
}

type Cell = [key: string, where: DataPlace, value: string, isLast: boolean];

function cellsOf({ hostname, domain, url }: Target): Cell[] {
  const labels = hostname === domain ? [] : hostname.slice(0, -domain.length - 1).split('.');
  const segments = url.pathname.slice(1).split('/');
  const name = (segments.pop() as string).replace(/\.[a-z0-9]{2,5}$/i, '');
  const fields = splitFields(url.search.slice(1));
  return [
    ['domain', 'host', domain.split('.')[0] as string, false],
    ...labels.map((label, i): Cell => [`label ${i}`, 'host', label, false]),
    ...segments.map((segment, i): Cell => [`segment ${i}`, 'path', decodePercent(segment), false]),
    ['file', 'path', decodePercent(name), true],
    ...fields.flatMap(({ name: key, value }, i): Cell[] => [
      [`name ${i}`, 'query', decodePercent(key), true],
      [`value ${i}`, 'query', decodePercent(value ?? ''), true],
    ]),
  ];
}

export function byDomain(targets: readonly Target[]): Target[][] {
  const groups = new Map<string, Target[]>();
  for (const target of targets) {
    const group = groups.get(target.domain);
    if (group) group.push(target);
    else groups.set(target.domain, [target]);
  }
  return [...groups.values()];
}

const MAX_PARTS = 4;
const WORK_PER_CELL = 20;

/** The positions in which the requests differ, other than by the source that each one names. */
export function columnsOf(targets: readonly Target[], sources?: Sources): Column[] {
  const columns = new Map<string, Cells>();
  for (const target of targets) {
    for (const [key, where, value, isLast] of cellsOf(target)) {
      spend(WORK_PER_CELL + value.length / 4);
      if (repeatsSource(value, sources)) continue;
      const add = (id: string, text: string, isPart: boolean): void => {
        const column = columns.get(id) ?? { where, members: [], values: [], field: key, isPart, isLast };
        columns.set(id, column);
        column.members.push(target);
        column.values.push(text);
      };
      if (value) add(key, value, false);
      // "3-e", "letter_e" and "e12"
      const parts =
        /^(\d{1,3})([a-z])$|^([a-z])(\d{1,3})$/i.exec(value)?.slice(1).filter(Boolean) ??
        value.split(/[-_.:,]/);
      if (parts.length > 1 && parts.length <= MAX_PARTS) {
        for (const [i, part] of parts.entries()) add(`${key} part ${i}`, part, true);
      }
      const numbered = /^[a-z]{0,5}\d{1,3}[-_.:,](.+)$/i.exec(value)?.[1];
      if (numbered && parts.length > 2) add(`${key} rest`, numbered, true);
    }
  }
  return [...columns.values()]
    .filter(({ values }) => values.some((value) => value !== values[0]))
    .map(columnOf);
}

/** The first of the other columns that passes the test. Every column asks this of every other. */
function findOther(
  column: Column,
  columns: readonly Column[],
  test: (other: Column) => boolean,
): Column | undefined {
  spend(columns.length / 2);
  return columns.find((other) => other !== column && test(other));
}

/** The column's indexes in the order of the requests, and in the order of any counter beside them. */
export function orderings(column: Column, columns: readonly Column[]): number[][] {
  const asSent = column.values.map((_value, index) => index);
  const counter = findOther(
    column,
    columns,
    (other) => other.isCounter && other.members.length === column.members.length,
  );
  const counted = counter && asSent.toSorted((a, b) => Number(counter.values[a]) - Number(counter.values[b]));
  return counted?.some((index, at) => index !== at) ? [asSent, counted] : [asSent];
}

const isLetter = (value: string): boolean => /^[\p{L}]$/u.test(value);
const isSymbol = (value: string): boolean => /^.$|^(?:space|sp|dash|dot|comma|underscore|at)$/iu.test(value);
const isLetterCode = (code: number): boolean => code === 32 || (code >= 48 && code <= 122);

function isAscending(numbers: readonly number[]): boolean {
  return numbers.every((number, i) => i === 0 || number > (numbers[i - 1] as number));
}

/** The same numbers as some range, in any order: the pictures of a gallery. */
function isRange(numbers: readonly number[]): boolean {
  return (
    new Set(numbers).size === numbers.length && Math.max(...numbers) - Math.min(...numbers) < numbers.length
  );
}

/** Whether the requests differ in little but one character each, as when a text is spelt by which ones load. */
export function isSpelling(column: Column, columns: readonly Column[], minCount: number): boolean {
  const { values, members } = column;
  if (values.length < minCount) return false;
  const most = (test: (value: string) => boolean): boolean =>
    values.filter(test).length >= values.length * 0.8;
  const first = members[0] as Target;
  const hasOther = (test: (other: Column) => boolean): boolean =>
    findOther(column, columns, test) !== undefined;
  const hasRichNeighbour = hasOther((other) => {
    // The field that this column is a part of does not count.
    if (other.nameCount * 2 <= values.length || (!other.isPart && other.field === column.field)) return false;
    spend(other.members.length / 32);
    return other.members.includes(first);
  });
  const letters = new Set(values.filter(isLetter).map((value) => value.toLowerCase()));
  if (most(isSymbol) && letters.size >= 2) {
    // Servers spread real files over folders and hosts named for a hash's first digit.
    if (hasRichNeighbour) return column.isLast && !column.isPart && letters.size >= 4;
    // Map servers spread their load over hosts "a" to "d".
    if (column.where === 'host' && [...letters].every((letter) => letter <= 'd')) return false;
    // The panels of a figure run from "a" on.
    return values.length > 6 || values.join('').toLowerCase() !== 'abcdef'.slice(0, values.length);
  }
  // Numbers are what ordinary pictures differ in, so it takes more of them.
  if (hasRichNeighbour || values.length < minCount + 2) return false;
  const radix = values.every((value) => /^\d{1,3}$/.test(value))
    ? 10
    : most((value) => /^[2-7][\da-f]$/i.test(value))
      ? 16
      : 0;
  const numbers = values.map((value) => Number.parseInt(value, radix));
  if (!radix || isAscending(numbers) || isRange(numbers)) return false;
  // A second column of small numbers that is no counter makes a grid, such as a map's tiles.
  const isGrid = hasOther((other) => other.isNumeric && !other.isCounter);
  // "figure-3" numbers a picture, unless a counter beside it does that already.
  const isNumbering =
    (column.isPart && !hasOther((other) => other.isCounter)) ||
    hasOther((other) => other.members.length > members.length);
  const areDigits = !isNumbering && numbers.every((number) => number < 10) && new Set(numbers).size >= 3;
  return (
    !isGrid &&
    (areDigits ||
      numbers.every(isLetterCode) ||
      values.every((value) => /^[2-7]\d$/.test(value) && values.length > new Set(values).size))
  );
}
