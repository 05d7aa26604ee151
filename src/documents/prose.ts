import { DOCUMENT_LIMITS, type DocumentText } from './reading';
import { type Attributes, readXml } from './xml';

/** What a format's elements mean for its text. */
interface Markup {
  /** Text counts inside these. */
  text: ReadonlySet<string>;
  /** What is written at an element's end. */
  ends: ReadonlyMap<string, string>;
  /** These stand amid a sentence and are no part of it, so they get a line of their own. */
  asides: ReadonlySet<string>;
  /** These repeat other text. */
  skipped: ReadonlySet<string>;
  row: string;
  /** Text that an element has in its attributes. */
  noteOf(name: string, attributes: Attributes): string | undefined;
}

const setOf = (names: string): Set<string> => new Set(names.split(' '));

export const OFFICE_OPEN_XML: Markup = {
  text: setOf('t delText text v'),
  ends: new Map(
    Object.entries({
      p: '\n',
      br: '\n',
      cr: '\n',
      text: '\n',
      tab: '\t',
      tc: '\t',
      v: '\t',
      noBreakHyphen: '-',
    }),
  ),
  asides: setOf('del moveFrom txbxContent rt'),
  skipped: setOf('Fallback pPr rPh'),
  row: 'tr',
  noteOf: (name, { descr, author, val }) =>
    name === 'comment' ? author : name === 'listEntry' ? val : descr,
};

export const OPEN_DOCUMENT: Markup = {
  text: setOf('p h desc'),
  ends: new Map(
    Object.entries({
      ...{ p: '\n', h: '\n', desc: '\n', 'line-break': '\n', creator: '\n', date: '\n' },
      ...{ s: ' ', tab: '\t', 'table-cell': '\t' },
    }),
  ),
  asides: setOf('annotation note frame custom-shape ruby-text'),
  skipped: setOf('binary-data note-citation change-info'),
  row: 'table-row',
  noteOf(name, attributes) {
    if (name === 'a') return attributes.href;
    if (name === 'table') return attributes.name;
    // A cell may show its date in a form that the model is not given.
    return attributes['current-value'] ?? attributes['string-value'] ?? attributes['date-value'];
  },
};

/** Reads the paragraphs and tables of one part. A table's row becomes one line, since it tells of one thing. */
export function readProse(bytes: Uint8Array, markup: Markup, found: DocumentText): void {
  const outer: { line: string; rows: number }[] = [];
  let line = '';
  let rows = 0;
  let inText = 0;
  let inSkipped = 0;
  const endLine = (): void => {
    const text = line.trim();
    line = '';
    if (text) found.add(`${text}\n`);
  };
  const write = (text: string): void => {
    line += text;
    if (line.length > DOCUMENT_LIMITS.text) endLine();
  };
  readXml(bytes, {
    open(name, attributes) {
      if (inSkipped > 0 || markup.skipped.has(name)) {
        inSkipped++;
        return;
      }
      if (markup.text.has(name)) inText++;
      if (name === markup.row) rows++;
      if (markup.asides.has(name)) {
        outer.push({ line, rows });
        [line, rows] = ['', 0];
      }
      const note = markup.noteOf(name, attributes);
      if (note) found.add(`${note}\n`);
    },
    text(text) {
      if (inText > 0 && inSkipped === 0) write(text);
    },
    close(name) {
      if (inSkipped > 0) {
        inSkipped--;
        return;
      }
      if (markup.text.has(name)) inText--;
      if (name === markup.row) rows--;
      const end = markup.ends.get(name);
      if (name === markup.row || markup.asides.has(name) || (end === '\n' && rows === 0)) endLine();
      else if (end) write(end === '\n' ? ' ' : end);
      if (markup.asides.has(name)) ({ line, rows } = outer.pop() ?? { line, rows });
    },
  });
  endLine();
}
