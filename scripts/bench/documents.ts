import { readDocument } from '../../src/documents/read-document';
import { pdfOf } from '../../test/harness/documents';
import { printTable } from '../eval/table';
import { leastTimes } from './least-times';

const LINES_PER_PAGE = 60;

const pdfWith = (pages: number): Uint8Array =>
  pdfOf(
    Array.from({ length: pages }, (_page, page) => ({
      lines: Array.from(
        { length: LINES_PER_PAGE },
        (_line, line) =>
          `Clause ${page}.${line}: the tenant shall keep the premises in good repair at all times.`,
      ),
    })),
  );

/** The printed text, with no annotations and no limits. */
async function libraryAlone(data: Uint8Array): Promise<void> {
  const { getDocument } = await import('unpdf/pdfjs');
  const task = getDocument({ data, verbosity: 0 });
  const pdf = await task.promise;
  for (let number = 1; number <= pdf.numPages; number++) await (await pdf.getPage(number)).getTextContent();
  await task.destroy();
}

async function sluice(bytes: Uint8Array): Promise<void> {
  const { problem } = await readDocument('bench.pdf', bytes);
  if (problem) throw new Error(`The PDF was not read: ${problem}`);
}

export async function benchDocuments(): Promise<void> {
  const files = [200, 100, 1000].map(pdfWith);
  // Each run gets a copy, since PDF.js takes the bytes over.
  const jobs = files.map((file) => () => sluice(new Uint8Array(file)));
  const alone = (): Promise<void> => libraryAlone(new Uint8Array(files[0] as Uint8Array));
  const [medium = 0, short = 0, long = 0, library = 0] = await leastTimes([...jobs, alone], { rounds: 5 });
  const row = (label: string, time: number, base: number, target: number): string[] => [
    ...[label, `${time.toFixed(0)} ms`, `${(time / base).toFixed(2)}×`],
    `${target}×${time / base > target ? ', missed' : ''}`,
  ];
  printTable(
    ['Reading a PDF', 'time', 'ratio', 'target'],
    [
      row('200 pages, beside PDF.js alone', medium, library, 1.5),
      row('1,000 pages, beside 100', long, short, 12),
    ],
  );
}
