import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { startSite } from '../../harness/site';
import { piecesOf } from '../../wire/steps';

/** One reply of the model. `hang` starts one and never ends it. */
export type Step = { text: string } | { tool: string; args: unknown } | { hang: true };

interface Message {
  role: string;
  content: unknown;
}

const PIECE_MS = 5;

async function stream(step: Step, id: string, response: ServerResponse): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (delta: object, finish: string | null = null) => {
    const choices = [{ index: 0, delta, finish_reason: finish }];
    response.write(
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', model: 'mock', choices })}\n\n`,
    );
  };
  send({ role: 'assistant', content: '' });
  if ('hang' in step) return send({ content: 'Working' });
  if ('tool' in step) {
    const call = { name: step.tool, arguments: JSON.stringify(step.args) };
    send({ tool_calls: [{ index: 0, id, type: 'function', function: call }] });
  } else {
    for (const content of piecesOf(step.text)) {
      send({ content });
      await sleep(PIECE_MS);
    }
  }
  send({}, 'tool' in step ? 'tool_calls' : 'stop');
  response.end('data: [DONE]\n\n');
}

/** An OpenAI-style model that follows scripts, and the search service that DeepSeek Harness calls. */
export async function startMockModel() {
  const scripts = new Map<string, Step[]>();
  let calls = 0;
  const model = {
    /** What a search returns. */
    searchResults: [] as string[],
    /** How many `hang` replies the app has given up on. */
    hangUps: 0,
    /** Sets the replies to a prompt: the first, the one after its tool result, and so on. */
    script: (prompt: string, ...steps: Step[]) => void scripts.set(prompt, steps),
  };

  function nextStep(messages: Message[], hasTools: boolean): Step {
    for (let at = messages.length - 1; at >= 0; at--) {
      if (messages[at].role !== 'user') continue;
      const text = JSON.stringify(messages[at].content);
      const steps = [...scripts].findLast(([prompt]) => text.includes(prompt))?.[1];
      if (!steps) continue;
      const step = steps[messages.slice(at).filter((message) => message.role === 'assistant').length];
      // A request with no tools to offer is the app asking for a title.
      if (step && (hasTools || steps.every((each) => 'text' in each))) return step;
      break;
    }
    return { text: 'Done.' };
  }

  const site = await startSite(
    {
      '/v1/chat/completions': async ({ body }, response) => {
        const { messages, tools } = JSON.parse(body);
        const step = nextStep(messages, tools?.length > 0);
        if ('hang' in step) response.on('close', () => model.hangUps++);
        await stream(step, `call_${++calls}`, response);
        return undefined;
      },
      '/search/*': () => {
        const results = model.searchResults.map((url) => ({
          type: 'web_search_result',
          url,
          title: 'A result',
        }));
        const content = [{ type: 'web_search_tool_result', content: results }];
        return { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ content }) };
      },
    },
    { host: '127.0.0.1' },
  );
  return Object.assign(model, { origin: site.origin, requests: site.requests, close: site.close });
}

export type MockModel = Awaited<ReturnType<typeof startMockModel>>;
