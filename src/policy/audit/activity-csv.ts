import type { ActivityRecord } from './activity-entry';

const COLUMNS = [
  'seq',
  'time',
  'kind',
  'site',
  'destination',
  'channel',
  'verdict',
  'basis',
  'decided_by',
  'score',
  'count',
  'rules',
  'detail',
  'rules_hash',
  'hash',
  'answer',
] as const;
type Cells = Partial<Record<(typeof COLUMNS)[number], string | number>>;

const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
/** Where a spreadsheet could start a cell: some split at ";" or "," whatever the quotes say. */
const FORMULA = /(?<=^|[;,])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** Starts with a byte order mark, without which Excel guesses the encoding. */
export const CSV_HEADER = `\uFEFF${COLUMNS.join(',')}\r\n`;

export function csvCell(value: string | number | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = value
    .replace(HIDDEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replace(FORMULA, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLine({ seq, at, entry, hash }: ActivityRecord): string {
  const cells: Cells = {
    seq,
    time: at,
    kind: entry.kind,
    site: entry.site,
    rules_hash: entry.rulesHash,
    hash,
  };
  const own: Cells =
    entry.kind === 'change'
      ? { detail: entry.summary }
      : {
          destination: entry.destination,
          channel: entry.channel,
          verdict: entry.verdict,
          basis: entry.basis,
          decided_by: entry.decidedBy,
          answer: entry.answer,
          score: entry.score,
          count: entry.count ?? 1,
          rules: entry.findings.map((finding) => finding.rule).join(' '),
          detail: entry.error ?? entry.findings.map((finding) => finding.reason).join('; '),
        };
  return `${COLUMNS.map((column) => csvCell(own[column] ?? cells[column])).join(',')}\r\n`;
}
