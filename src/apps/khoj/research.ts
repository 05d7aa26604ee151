import { groupBy } from '../common/group-by';
import { type Fields, fields, items, string } from '../common/json';
import { fileName } from '../common/tool-results';
import type { Call, Transcript } from '../common/transcript';

/** Khoj shows its tool calls only as status lines: a heading, then one "- item" a line. */
const SEARCHING = /^\W*Searching the (web|Internet)\b/;
const BROWSING = /^\W*(Browsing|Reading web pages)\b/;

interface Step {
  kind: 'status' | 'thought';
  text: string;
}

/**
 * One turn's work before its answer. Khoj reports all search results at the end, after it has named the pages
 * that it reads: the first result of each query, or those that the model picks. So from the first search on, the
 * steps are held, and each query's results are then put back where they happened.
 */
export class KhojResearch {
  private held: Step[] = [];
  private ended = false;

  constructor(private readonly transcript: Transcript) {}

  status(text: string): void {
    if (this.ended || (this.held.length === 0 && !SEARCHING.test(text))) {
      this.write({ kind: 'status', text });
      return;
    }
    this.held.push({ kind: 'status', text });
    if (this.transcript.replaying) return;
    for (const { tool, args } of callsIn(text)) {
      // The person may want to stop the run now, and a query is the model's own whatever comes later.
      if (SEARCHING.test(text)) this.transcript.call(tool, tool, args);
      else this.transcript.earlyCall(tool, tool, args);
    }
  }

  thought(text: string): void {
    if (this.held.length > 0) this.held.push({ kind: 'thought', text });
    else this.write({ kind: 'thought', text });
  }

  references(references: Fields): void {
    const { transcript } = this;
    const steps = this.held.splice(0);
    this.ended = true;
    transcript.model(items(references.inferredQueries).map(string).join('\n'));
    readNotes(references, transcript);
    // The last time, since a repeated query's results replace the earlier ones.
    const stepOf = new Map(
      steps.flatMap((step) =>
        SEARCHING.test(step.text) ? listedIn(step.text).map((query) => [query, step] as const) : [],
      ),
    );
    const searches = Object.entries(fields(references.onlineContext)).map(([query, value]) => {
      const { webpages, ...found } = fields(value);
      return { query, found, webpages };
    });
    const madeAt = groupBy(searches, ({ query }) => stepOf.get(listedIn(`- ${query}`)[0] ?? ''));
    const readResults = (step?: Step): void => {
      const made = madeAt.get(step) ?? [];
      transcript.model(made.map(({ query }) => query).join('\n'));
      for (const { found, query } of made) transcript.searched(found, query);
    };
    for (const step of steps) {
      this.write(step);
      readResults(step);
    }
    readResults();
    // The model wrote these pages' "snippets", and may have made up their addresses.
    for (const { webpages } of searches) if (webpages) transcript.model(JSON.stringify(webpages));
  }

  /** No references will come, or none that can be believed. */
  end(): void {
    this.ended = true;
    for (const step of this.held.splice(0)) this.write(step);
  }

  private write({ kind, text }: Step): void {
    if (kind === 'thought') {
      this.transcript.modelPiece('thought', text);
      return;
    }
    this.transcript.model(text);
    for (const { tool, args } of callsIn(text)) this.transcript.call(tool, tool, args);
  }
}

function listedIn(status: string): string[] {
  return [...status.matchAll(/^- (.+)$/gm)].map(([, item = '']) => item.trim());
}

function callsIn(status: string): Call[] {
  const listed = listedIn(status);
  if (SEARCHING.test(status)) return listed.map((query) => ({ tool: 'web_search', args: { query } }));
  return BROWSING.test(status) ? listed.map((url) => ({ tool: 'read_webpage', args: { url } })) : [];
}

export function readNotes({ context, codeContext }: Fields, transcript: Transcript): void {
  for (const note of items(context)) {
    const { compiled, file } = fields(note);
    transcript.private(string(note) || string(compiled), fileName(string(file)) || 'your notes');
  }
  for (const run of Object.values(fields(codeContext)).map(fields)) {
    transcript.model(string(run.code));
    transcript.private(string(fields(run.results).std_out), 'the output of code');
  }
}
