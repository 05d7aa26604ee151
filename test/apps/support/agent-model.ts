import type { ServerResponse } from 'node:http';
import { startSite } from '../../harness/site';

export interface ToolStep {
  tool: string;
  args: object;
  /** Codex's patch tool takes plain text, as `args.input`. */
  freeform?: boolean;
}

type Send = (data: object, event?: string) => void;

/** Writes one reply in an API's own events: a tool call, or the closing words. */
type Format = (send: Send, id: string, step?: ToolStep) => void;

const typed = (send: Send) => (type: string, fields: object) => send({ type, ...fields }, type);

const anthropic: Format = (send, id, step) => {
  const event = typed(send);
  const usage = { input_tokens: 1, output_tokens: 1 };
  event('message_start', {
    message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
  });
  const block = step ? { type: 'tool_use', id, name: step.tool, input: {} } : { type: 'text', text: '' };
  event('content_block_start', { index: 0, content_block: block });
  const delta = step
    ? { type: 'input_json_delta', partial_json: JSON.stringify(step.args) }
    : { type: 'text_delta', text: 'Finished.' };
  event('content_block_delta', { index: 0, delta });
  event('content_block_stop', { index: 0 });
  event('message_delta', { delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage });
  event('message_stop', {});
};

const responses: Format = (send, id, step) => {
  const event = typed(send);
  const call = step?.freeform
    ? { type: 'custom_tool_call', ...step.args }
    : { type: 'function_call', arguments: JSON.stringify(step?.args) };
  const words = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] };
  event('response.created', { response: { id } });
  event('response.output_item.done', { item: step ? { ...call, call_id: id, name: step.tool } : words });
  event('response.completed', { response: { id } });
};

const gemini: Format = (send, _id, step) => {
  const part = step ? { functionCall: { name: step.tool, args: step.args } } : { text: 'Finished.' };
  send({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] });
};

const chat: Format = (send, id, step) => {
  const call = { name: step?.tool, arguments: JSON.stringify(step?.args) };
  const delta = step
    ? { tool_calls: [{ index: 0, id, type: 'function', function: call }] }
    : { content: 'Finished.' };
  send({ id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] });
  send({ id, choices: [{ index: 0, delta: {}, finish_reason: step ? 'tool_calls' : 'stop' }] });
};

/** A model that makes scripted tool calls, in the API of each of the four command-line agents. */
export async function startAgentModel() {
  let scripts: [marker: string, steps: ToolStep[]][] = [];
  let replies = 0;
  const speak =
    (format: Format) =>
    ({ body }: { body: string }, response: ServerResponse) => {
      // A request with no tools is the agent asking for a title. A sub-agent's request lacks its parent's prompt.
      const hasTools = JSON.parse(body).tools?.length > 0;
      const steps = hasTools ? scripts.find(([marker]) => body.includes(marker))?.[1] : undefined;
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const send: Send = (data, event) =>
        response.write(`${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`);
      format(send, `call_${++replies}`, steps?.shift());
      response.end(format === chat ? 'data: [DONE]\n\n' : '');
      return undefined;
    };
  const site = await startSite(
    {
      '/v1/messages': speak(anthropic),
      '/v1/responses': speak(responses),
      '/v1/chat/completions': speak(chat),
      '/v1beta/*': speak(gemini),
    },
    { host: '127.0.0.1' },
  );
  return {
    ...site,
    /** Sets the calls for each conversation that holds a marker, the parent's first. Forgets earlier requests. */
    script(byMarker: Record<string, ToolStep[]>) {
      scripts = Object.entries(structuredClone(byMarker));
      site.requests.length = 0;
    },
    /** All that the agent has sent since, which includes the tools' results. */
    heard: () => site.requests.map(({ body }) => body).join('\n'),
  };
}

export type AgentModel = Awaited<ReturnType<typeof startAgentModel>>;
