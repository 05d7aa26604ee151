import { EventEncoder } from '@ag-ui/encoder';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { convertToModelMessages, jsonSchema, stepCountIs, streamText, tool } from 'ai';
import { startMockModel } from '../apps/support/mock-model';
import type { Routes } from '../harness/routes';
import type { Action } from './actions';

export const TOOLS = ['lookup', 'open_page', 'read_note', 'run_code'];

/** An agent on the real `ai` package and a mock model, served as a UI message stream and as AG-UI. */
export async function startAgent() {
  const model = await startMockModel();
  const provider = createOpenAICompatible({ name: 'mock', baseURL: `${model.origin}/v1` });
  const calls = new Map<string, Extract<Action, { tool: string }>>();
  const execute = async (args: unknown) => {
    const { output, failed } = calls.get(JSON.stringify(args)) ?? {};
    if (failed) throw new Error(String(output));
    return output;
  };
  const tools = Object.fromEntries(
    TOOLS.map((name) => [name, tool({ inputSchema: jsonSchema({ type: 'object' }), execute })]),
  );

  function run(messages, response) {
    const abort = new AbortController();
    response.on('close', () => abort.abort());
    const settings = { stopWhen: stepCountIs(10), abortSignal: abort.signal, onError() {} };
    return streamText({ model: provider('mock'), messages, tools, ...settings });
  }

  const routes: Routes = {
    '/ai-sdk': async ({ body }, response) => {
      const messages = await convertToModelMessages(JSON.parse(body).messages.slice(-1).map(withoutFiles));
      run(messages, response).pipeUIMessageStreamToResponse(response, { onError: (error) => String(error) });
      return undefined;
    },
    '/ag-ui': async ({ body }, response) => {
      const { threadId, runId, messages } = JSON.parse(body);
      const encoder = new EventEncoder();
      const send = (event) => response.write(encoder.encode(event));
      response.writeHead(200, { 'content-type': encoder.getContentType() });
      send({ type: 'RUN_STARTED', threadId, runId });
      const { fullStream } = run([{ role: 'user', content: messages.at(-1).content }], response);
      for await (const part of fullStream) {
        const event = agUiEvent(part, runId);
        if (event) send(event);
      }
      send({ type: 'RUN_FINISHED', threadId, runId });
      response.end();
      return undefined;
    },
  };

  /** Sets what the agent does for a prompt. With `hang`, the model then never finishes. */
  function script(prompt: string, actions: Action[], hang = false) {
    for (const action of actions) if ('tool' in action) calls.set(JSON.stringify(action.args), action);
    const steps = actions.map((action) => ('say' in action ? { text: action.say } : action));
    model.script(prompt, ...steps, ...(hang ? [{ hang: true as const }] : []));
  }

  return { routes, script, execute, model, close: model.close };
}

const withoutFiles = (message) => ({
  ...message,
  parts: message.parts.filter(({ type }) => type !== 'file'),
});

function agUiEvent(part, run: string) {
  const [messageId, toolCallId] = [`${run}-${part.id}`, part.toolCallId ?? part.id];
  const result = (content: unknown) => ({
    ...{ type: 'TOOL_CALL_RESULT', toolCallId, messageId: `result-${toolCallId}` },
    content: typeof content === 'string' ? content : JSON.stringify(content),
  });
  return {
    'text-start': { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
    'text-delta': { type: 'TEXT_MESSAGE_CONTENT', messageId, delta: part.text },
    'text-end': { type: 'TEXT_MESSAGE_END', messageId },
    'tool-input-start': { type: 'TOOL_CALL_START', toolCallId, toolCallName: part.toolName },
    'tool-input-delta': { type: 'TOOL_CALL_ARGS', toolCallId, delta: part.delta },
    'tool-input-end': { type: 'TOOL_CALL_END', toolCallId },
    'tool-result': result(part.output),
    'tool-error': result(String(part.error)),
  }[part.type];
}
