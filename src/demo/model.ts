import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from './scenes';
import type { Message } from './wire';

/** A long answer is sent in larger pieces, so that it takes no more than this many. */
const MAX_PIECES = 300;
const TOOL_PAUSE = 12;

/** Cuts text as a model's tokens would, but never inside an origin: half a host name is someone else's host. */
export function pieces(text: string): string[] {
  const tokens = text.match(/https?:\/\/[^\s/)"'>]*\/?|(?:(?!https?:\/\/)[\s\S]){1,6}/giu) ?? [];
  const size = Math.ceil(tokens.length / MAX_PIECES);
  const count = Math.min(tokens.length, Math.ceil(tokens.length / size));
  return Array.from({ length: count || 0 }, (_, index) =>
    tokens.slice(index * size, (index + 1) * size).join(''),
  );
}

export interface Run {
  threadId: string;
  /** The thread so far, ending in the person's message. The run adds to it. */
  messages: Message[];
  steps: Step[];
  /** Milliseconds between two pieces. */
  pace: number;
}

/** Plays a script as the server-sent events of a DeerFlow run. */
export async function streamRun(
  { threadId, messages, steps, pace }: Run,
  response: ServerResponse,
): Promise<void> {
  const send = (event: string, data: unknown): void => {
    response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  };
  const emit = async (message: Message, pause: number): Promise<void> => {
    send('messages', [message, { langgraph_node: message.type === 'tool' ? 'tools' : 'model' }]);
    await sleep(pause * pace);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  send('metadata', { run_id: randomUUID(), thread_id: threadId });
  send('values', { messages });
  for (const step of steps) {
    if (response.destroyed) return;
    const id = randomUUID();
    if ('say' in step) {
      const said: Message = { id, type: 'ai', content: '' };
      messages.push(said);
      for (const content of pieces(step.say)) {
        if (response.destroyed) return;
        said.content += content;
        await emit({ id, type: 'AIMessageChunk', content }, 1);
      }
    } else {
      const call = { id: randomUUID(), name: step.tool, args: step.args };
      const asked: Message = { id, type: 'ai', content: '', tool_calls: [call] };
      const result: Message = {
        id: randomUUID(),
        type: 'tool',
        name: call.name,
        tool_call_id: call.id,
        content: step.result,
      };
      messages.push(asked, result);
      await emit({ ...asked, type: 'AIMessageChunk' }, TOOL_PAUSE);
      await emit(result, 1);
    }
  }
  send('end', null);
  response.end();
}
