import { useCallback, useEffect, useState } from 'react';
import type { Message, SceneCard } from '../wire';
import { post } from './addresses';

export interface ThreadState {
  messages: Message[];
  run: 'streaming' | 'done' | 'failed';
  send(prompt: string): void;
}

const knownThread = /^\/workspace\/chats\/(\d+-\d+)$/.exec(location.pathname)?.[1];
const threadId = knownThread ?? crypto.getRandomValues(new Uint32Array(2)).join('-');

async function* serverEvents(response: Response): AsyncGenerator<{ event: string; data: unknown }> {
  if (!response.ok || !response.body) throw new Error(await response.text());
  let rest = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop() ?? '';
    for (const block of blocks) {
      const [, event = '', data = 'null'] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      yield { event, data: JSON.parse(data) };
    }
  }
}

function withChunk(messages: Message[], chunk: Message): Message[] {
  const last = messages.at(-1);
  if (last?.id !== chunk.id) return [...messages, chunk];
  return messages.with(-1, { ...last, content: last.content + chunk.content });
}

/** Plays the scene in a new thread, or loads the history of the thread in the address. */
export function useThread(scene: SceneCard): ThreadState {
  const [messages, setMessages] = useState<Message[]>([]);
  const [run, setRun] = useState<ThreadState['run']>('streaming');

  const track = useCallback((work: () => Promise<void>): void => {
    setRun('streaming');
    work().then(
      () => setRun('done'),
      () => setRun('failed'),
    );
  }, []);

  const send = useCallback(
    (content: string, sceneId?: string): void =>
      track(async () => {
        const body = { input: { messages: [{ type: 'human', content }] }, context: { scene: sceneId } };
        const response = await post(`/api/langgraph/threads/${threadId}/runs/stream`, body);
        for await (const { event, data } of serverEvents(response)) {
          if (event === 'values') setMessages((data as { messages: Message[] }).messages);
          if (event === 'messages') setMessages((before) => withChunk(before, (data as [Message])[0]));
        }
      }),
    [track],
  );

  useEffect(() => {
    if (knownThread) {
      track(async () => {
        const page = await (await fetch(`/api/threads/${threadId}/messages/page`)).json();
        setMessages(page.data.map((row: { content: Message }) => row.content));
      });
    } else {
      history.replaceState(null, '', `/workspace/chats/${threadId}?scene=${scene.id}`);
      send(scene.prompt, scene.id);
    }
  }, [scene, send, track]);

  return { messages, run, send };
}
