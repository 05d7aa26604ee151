import type { BrowserKind } from '../../harness';
import type { Leak, Row } from './row';

export interface Outcome {
  unprotected: Leak | undefined;
  protected: Leak | undefined;
}

const START = '<!-- The test writes from here. -->';
const END = '<!-- The test writes up to here. -->';
const COLUMNS: BrowserKind[] = ['chromium', 'firefox'];
const HEADER = [
  '| Channel | Chromium, unprotected | Chromium, protected | Firefox, unprotected | Firefox, protected |',
  '|---|---|---|---|---|',
];

function cells(outcome: Outcome): string[] {
  return [outcome.unprotected ?? 'does not fire', outcome.protected ? `**${outcome.protected}**` : 'nothing'];
}

/** The cells that the page has now, for a browser that was left out of this run. */
function cellsInPage(page: string, title: string, row: Row, kind: BrowserKind): string[] {
  const lines = page.slice(page.indexOf(`### ${title}\n`)).split('\n');
  const line = lines.find((each) => each.startsWith(`| ${row.label} |`));
  const first = 1 + 2 * COLUMNS.indexOf(kind);
  return (
    line
      ?.slice(2, -2)
      .split(' | ')
      .slice(first, first + 2) ?? ['not run', 'not run']
  );
}

/** The page with its tables written anew from what was measured. */
export function withTables(
  page: string,
  sections: Record<string, Row[]>,
  measured: Partial<Record<BrowserKind, Map<Row, Outcome>>>,
): string {
  const tables = Object.entries(sections).map(([title, rows]) => {
    const lines = rows.map((row) => {
      const results = COLUMNS.flatMap((kind) => {
        const outcome = measured[kind]?.get(row);
        return outcome ? cells(outcome) : cellsInPage(page, title, row, kind);
      });
      return `| ${[row.label, ...results].join(' | ')} |`;
    });
    return [`### ${title}`, '', ...HEADER, ...lines].join('\n');
  });
  return [page.slice(0, page.indexOf(START)) + START, ...tables, page.slice(page.indexOf(END))].join('\n\n');
}
