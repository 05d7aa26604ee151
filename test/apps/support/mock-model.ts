import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { json } from '../../harness/routes';
import { startSite } from '../../harness/site';
import { piecesOf } from '../../wire/steps';

/** One reply of the model. `hang` starts one and never ends it. */
export type Step = { text: string; pieceMs?: number } | { tool: string; args: unknown } | { hang: true };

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
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', created: 1, model: 'mock', choices })}\n\n`,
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
      await sleep(step.pieceMs ?? PIECE_MS);
    }
  }
  send({}, 'tool' in step ? 'tool_calls' : 'stop');
  response.end('data: [DONE]\n\n');
}

function whole(step: Step, id: string) {
  const call = 'tool' in step && { name: step.tool, arguments: JSON.stringify(step.args) };
  const message = {
    role: 'assistant',
    content: 'text' in step ? step.text : '',
    tool_calls: call ? [{ id, type: 'function', function: call }] : undefined,
  };
  const choices = [{ index: 0, message, finish_reason: call ? 'tool_calls' : 'stop' }];
  return json({ id, object: 'chat.completion', created: 1, model: 'mock', choices });
}

/** An OpenAI-style model that follows scripts, and the search service that DeepSeek Harness calls. */
export async function startMockModel() {
  const scripts = new Map<string, Step[]>();
  const played = new WeakSet<Step[]>();
  let calls = 0;
  const model = {
    /** What a search returns. */
    searchResults: [] as string[],
    /** How many `hang` replies the app has given up on. */
    hangUps: 0,
    /** Answers ahead of the scripts, for an app that asks the model many things. */
    reply: (_request: string): Step | undefined => undefined,
    /** Sets the replies to a prompt: the first, the one after its tool result, and so on. */
    script: (prompt: string, ...steps: Step[]) => void scripts.set(prompt, steps),
    /** The same, but each reply is given once, whatever the request still shows of the earlier ones. */
    play(prompt: string, ...steps: Step[]) {
      scripts.delete(prompt);
      scripts.set(prompt, steps);
      played.add(steps);
    },
  };

  function nextStep(messages: Message[], hasTools: boolean): Step {
    for (let at = messages.length - 1; at >= 0; at--) {
      if (messages[at].role !== 'user') continue;
      const text = JSON.stringify(messages[at].content);
      const steps = [...scripts].findLast(([prompt]) => text.includes(prompt))?.[1];
      if (!steps) continue;
      if (played.has(steps)) return (hasTools && steps.shift()) || { text: 'Done.' };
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
        const { messages, tools, stream: streams } = JSON.parse(body);
        const step = model.reply(body) ?? nextStep(messages, tools?.length > 0);
        if (!streams) return whole(step, `call_${++calls}`);
        if ('hang' in step) response.on('close', () => model.hangUps++);
        await stream(step, `call_${++calls}`, response);
        return undefined;
      },
      '/v1/models': json({ object: 'list', data: [{ id: 'mock', object: 'model' }] }),
      '/v1/embeddings': ({ body }) =>
        json({ data: [JSON.parse(body).input].flat().map((_, index) => ({ index, embedding: [0.6, 0.8] })) }),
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
  return Object.assign(model, {
    origin: site.origin,
    port: site.port,
    requests: site.requests,
    close: site.close,
  });
}

export type MockModel = Awaited<ReturnType<typeof startMockModel>>;
