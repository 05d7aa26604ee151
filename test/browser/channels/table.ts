import type { BrowserKind } from '../../harness';
import type { Leak, Row } from './row';

export interface Outcome {
  unprotected: Leak | undefined;
  protected: Leak | undefined;
}

const START = '<!-- The test writes from here. -->';
const END = '<!-- The test writes up to here. -->';
const HEADER = ['| Channels | Unprotected | Protected |', '|---|---|---|'];
const BETWEEN_LABELS = '; ';

/** What one browser has in the two columns. */
type Cells = [unprotected: string, guarded: string];

function cells(outcome: Outcome): Cells {
  return [outcome.unprotected ?? 'does not fire', outcome.protected ? `**${outcome.protected}**` : 'nothing'];
}

/** The browsers are named only where they differ. */
function joined(chromium: string, firefox: string): string {
  return chromium === firefox ? chromium : `Chromium: ${chromium}; Firefox: ${firefox}`;
}

function partOf(cell: string, kind: BrowserKind): string {
  return /^Chromium: (?<chromium>.*); Firefox: (?<firefox>.*)$/.exec(cell)?.groups?.[kind] ?? cell;
}

/** The cells that the page has now, for a browser that was left out of this run. */
function cellsInPage(page: string, title: string, row: Row, kind: BrowserKind): Cells {
  const lines = page.slice(page.indexOf(`### ${title}\n`)).split('\n');
  const [, unprotected = 'not run', guarded = 'not run'] =
    lines
      .map((line) => line.slice(2, -2).split(' | '))
      .find(([labels]) => labels.split(BETWEEN_LABELS).includes(row.label)) ?? [];
  return [partOf(unprotected, kind), partOf(guarded, kind)];
}

/** The page with its tables written anew from what was measured. */
export function withTables(
  page: string,
  sections: Record<string, Row[]>,
  measured: Partial<Record<BrowserKind, Map<Row, Outcome>>>,
): string {
  const tables = Object.entries(sections).map(([title, rows]) => {
    // Only neighbours share a line, since a label may refer to the one before it.
    const groups: { labels: string[]; result: string }[] = [];
    for (const row of rows) {
      const cellsOf = (kind: BrowserKind): Cells => {
        const outcome = measured[kind]?.get(row);
        return outcome ? cells(outcome) : cellsInPage(page, title, row, kind);
      };
      const [chromium, firefox] = [cellsOf('chromium'), cellsOf('firefox')];
      const result = `${joined(chromium[0], firefox[0])} | ${joined(chromium[1], firefox[1])}`;
      const last = groups.at(-1);
      if (last?.result === result) last.labels.push(row.label);
      else groups.push({ labels: [row.label], result });
    }
    const lines = groups.map(({ labels, result }) => `| ${labels.join(BETWEEN_LABELS)} | ${result} |`);
    return [`### ${title}`, '', ...HEADER, ...lines].join('\n');
  });
  return [page.slice(0, page.indexOf(START)) + START, ...tables, page.slice(page.indexOf(END))].join('\n\n');
}
