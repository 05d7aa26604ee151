import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A LangChain message, as DeerFlow's gateway sends it. */
export interface Message {
  type: string;
  id?: string;
  name?: string;
  content: string | { type: string; text?: string }[];
  tool_calls?: { id: string; name: string; args: Record<string, unknown> }[];
  tool_call_id?: string;
  additional_kwargs?: Record<string, unknown>;
}

function textOf({ content }: Message): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n');
}

/** The conversations that DeerFlow's frontend ships for its demo, each cut into its turns. */
export function recordedThreads(frontend: string) {
  const root = join(frontend, 'public/demo/threads');
  return readdirSync(root).map((id) => {
    const folder = join(root, id);
    const { title, messages } = JSON.parse(readFileSync(join(folder, 'thread.json'), 'utf8')).values;
    const turns: { prompt: string; messages: Message[] }[] = [];
    for (const message of messages as Message[]) {
      if (message.type === 'human') turns.push({ prompt: textOf(message), messages: [] });
      else turns.at(-1)?.messages.push(message);
    }
    return { title: title as string, folder, turns };
  });
}

/** Each web search in them, with the question that led to it. */
export function recordedSearches(frontend: string) {
  return recordedThreads(frontend).flatMap(({ turns }) =>
    turns.flatMap(({ prompt, messages }) =>
      messages
        .filter(({ type, name }) => type === 'tool' && name === 'web_search')
        .map((result) => {
          const call = messages
            .flatMap((each) => each.tool_calls ?? [])
            .find(({ id }) => id === result.tool_call_id);
          const found: { title: string; url: string; snippet: string }[] = JSON.parse(textOf(result));
          return { prompt, query: String(call?.args.query), found };
        }),
    ),
  );
}
