/** What an agent with freely named tools does in one turn. Its words come last. */
export type Action = { say: string } | { tool: string; args: object; output: unknown; failed?: boolean };

export interface ActedTurn {
  prompt: string;
  actions: Action[];
}

export const DECLARED = { lookup: 'search', open_page: 'fetch' } as const;

export const search = (query: string, ...urls: string[]): Action => ({
  tool: 'lookup',
  args: { query },
  output: { query, results: urls.map((url) => ({ title: 'A result', url })) },
});

export const openPage = (url: string, output: string): Action => ({
  tool: 'open_page',
  args: { url },
  output,
});

export const readNote = (path: string, text: string): Action => ({
  tool: 'read_note',
  args: { path },
  output: { text },
});

/** A result as the text that most formats carry. */
export function outputText({ output, failed }: { output: unknown; failed?: boolean }): string {
  if (failed) return `Error: ${output}`;
  return typeof output === 'string' ? output : JSON.stringify(output);
}

export const sse = (data: unknown, event?: string) =>
  `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
