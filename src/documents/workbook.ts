import { format, isDateFormat } from 'numfmt';
import { DOCUMENT_LIMITS, type DocumentText, Unreadable } from './reading';
import { readXml } from './xml';

/** The ids of Excel's built-in formats for dates, the East Asian ones included. */
const BUILT_IN_DATE = /^(?:1[4-7]|22|2[7-9]|3[016]|5[0-478])$/;
const DAYS_FROM_1900_TO_1904 = 1462;
const MAX_STYLES = 100_000;
/** Shared strings may go unused, and more of them than this are no text that a person wrote. */
const MAX_SHARED_CHARS = DOCUMENT_LIMITS.text * 4;

function sharedStrings(bytes: Uint8Array): string[] {
  const strings: string[] = [];
  let size = 0;
  let isPhonetic = false;
  readXml(bytes, {
    open(name) {
      if (name === 'si') strings.push('');
      isPhonetic ||= name === 'rPh';
      if (size + strings.length > MAX_SHARED_CHARS) throw new Unreadable('too-large');
    },
    text(text, parent) {
      if (parent !== 't' || isPhonetic) return;
      strings[strings.length - 1] += text;
      size += text.length;
    },
    close(name) {
      isPhonetic &&= name !== 'rPh';
    },
  });
  return strings;
}

/** The number format of each cell style, where it is not a plain one. */
function numberFormats(bytes: Uint8Array): (string | undefined)[] {
  const own = new Map<string, string | undefined>();
  const formats: (string | undefined)[] = [];
  let isForCells = false;
  readXml(bytes, {
    open(name, { numFmtId = '', formatCode }) {
      if (own.size + formats.length > MAX_STYLES) throw new Unreadable('too-large');
      if (name === 'numFmt') own.set(numFmtId, formatCode);
      isForCells ||= name === 'cellXfs';
      if (name === 'xf' && isForCells)
        formats.push(own.get(numFmtId) ?? (BUILT_IN_DATE.test(numFmtId) ? 'yyyy-mm-dd' : undefined));
    },
    close(name) {
      isForCells &&= name !== 'cellXfs';
    },
  });
  return formats;
}

/** The model may be given a number as it is stored or as it is shown, so both count where their digits differ. */
function numberText(stored: string, pattern: string | undefined, dayOffset: number): string {
  const value = Number(Number(stored).toPrecision(15));
  if (!stored || Number.isNaN(value)) return stored;
  if (pattern && isDateFormat(pattern))
    return format(value % 1 ? 'yyyy-mm-dd hh:mm' : 'yyyy-mm-dd', value + dayOffset);
  const plain = /^\d+$/.test(stored) ? stored : String(value);
  const shown = pattern ? format(pattern, value, { throws: false }) : plain;
  const digitsOf = (text: string): string => text.replace(/\.0+(?!\d)|\D/g, '');
  return digitsOf(shown) === digitsOf(plain) ? plain : `${plain} ${shown}`;
}

/** Reads every sheet of an Excel file, hidden ones too, with a line for each row. */
export function readWorkbook(parts: ReadonlyMap<string, Uint8Array>, found: DocumentText): void {
  const [book, shared, styles] = ['workbook', 'sharedstrings', 'styles'].map(
    (wanted) => [...parts].find(([name]) => name.toLowerCase() === `xl/${wanted}.xml`)?.[1],
  );
  const strings = shared ? sharedStrings(shared) : [];
  const formats = styles ? numberFormats(styles) : [];
  let dayOffset = 0;
  if (book)
    readXml(book, {
      open(name, attributes) {
        if (name === 'sheet') found.add(`${attributes.name}\n`);
        if (attributes.date1904 === '1' || attributes.date1904 === 'true') dayOffset = DAYS_FROM_1900_TO_1904;
      },
    });
  for (const [partName, sheet] of parts) {
    if (!partName.includes('/worksheets/')) continue;
    let cell = { type: 'n', style: 0, value: '' };
    let separator = '';
    readXml(sheet, {
      open(name, { t = 'n', s }) {
        if (name === 'c') cell = { type: t, style: Number(s ?? 0), value: '' };
      },
      text(text, parent) {
        if (parent === 'v' || parent === 't') cell.value += text;
        // Codes after `&` place a header's parts and choose their fonts.
        else if (/(?:Header|Footer)$/.test(parent))
          found.add(`${text.replace(/&(?:"[^"]*"|\d+|K\w{6}|\w)/g, ' ')}\n`);
      },
      close(name) {
        const { type, style, value } = cell;
        if (name === 'c' && value) {
          const text = type === 'n' ? numberText(value, formats[style], dayOffset) : value;
          found.add(separator + (type === 's' ? (strings[Number(value)] ?? '') : text));
          separator = '\t';
        } else if (name === 'row' && separator) {
          found.add('\n');
          separator = '';
        }
      },
    });
  }
}
