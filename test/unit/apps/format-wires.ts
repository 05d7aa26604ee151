import { HttpAgent } from '@ag-ui/client';
import { DefaultChatTransport, readUIMessageStream, type UIMessage } from 'ai';
import type { ReaderName } from '../../../src/policy/settings/profile';
import type { TapPart } from '../../../src/protocol/tap-message';
import { startSite } from '../../harness/site';
import type { ActedTurn } from '../../wire/actions';
import { startAgent } from '../../wire/agent-servers';
import { chainlitConnect, chainlitFrames, chainlitSteps, packet } from '../../wire/chainlit';
import { langGraphRun, langGraphState } from '../../wire/langgraph';
import { libreChatMessages, libreChatStream } from '../../wire/librechat';
import { openWebUiChat, openWebUiEvents } from '../../wire/open-webui';
import { openAiMessages, openAiReply } from '../../wire/openai';
import { openCodeEvents, openCodeMessages } from '../../wire/opencode';
import { exchange } from './play';

const CHAT = '0b9c7f0e-5d1c-4a7e-9c35-6f2d8a41e7b3';
let lastId = 1_000_000;

/** A request whose reply is a stream, as the taps report it. */
export function streamed(
  path: string,
  body: unknown,
  pieces: string[],
  more: { method?: string; version?: string } = {},
): TapPart[] {
  const id = ++lastId;
  return [
    { type: 'open', id, path, method: more.method ?? 'POST', body: JSON.stringify(body) },
    { type: 'stream', id, version: more.version },
    ...pieces.map((text) => ({ type: 'received' as const, id, text })),
    { type: 'end', id },
  ];
}

export const socketFrames = (events: unknown[]) =>
  exchange('/ws/socket.io/?EIO=4', [
    '0{"sid":"s"}',
    '2',
    ...events.map((event) => `42${JSON.stringify(['events', event])}`),
  ]);

/** A Chainlit socket on which the page opens a session and may send a turn. */
export function chainlitSocket(connect: string, prompt: string | undefined, frames: string[]): TapPart[] {
  const [open, ...rest] = exchange('/ws/socket.io/?transport=websocket', frames);
  const sent = prompt ? [connect, packet('client_message', { message: { output: prompt } })] : [connect];
  return [open, ...sent.map((text) => ({ type: 'sent' as const, id: open.id, text })), ...rest];
}

/** The traffic of a whole conversation as it happens, and what a page that is loaded afterwards gets. */
export type Recorder = (turns: ActedTurn[]) => Promise<{ live: TapPart[]; reloaded: TapPart[] }>;

const eachTurn = (turns: ActedTurn[], parts: (soFar: ActedTurn[], last: ActedTurn) => TapPart[]) =>
  turns.flatMap((turn, at) => parts(turns.slice(0, at + 1), turn));

const GO_ON: ActedTurn = { prompt: 'Go on', actions: [{ say: 'Yes.' }] };

/** The AI SDK's and AG-UI's traffic is that of their real clients and servers. */
export async function startRecorders() {
  const agent = await startAgent();
  const site = await startSite(agent.routes, { host: '127.0.0.1' });

  const real =
    (connect: (tapped: typeof fetch) => (prompt: string) => Promise<unknown>): Recorder =>
    async (turns) => {
      const exchanges: TapPart[][] = [];
      const send = connect(async (url, init) => {
        const response = await fetch(url, init);
        const text = await response.clone().text();
        const version = response.headers.get('x-vercel-ai-ui-message-stream') ?? undefined;
        const pieces = text.match(/.{1,37}/gs) ?? [];
        exchanges.push(
          streamed(new URL(String(url)).pathname, JSON.parse(String(init?.body)), pieces, { version }),
        );
        return response;
      });
      for (const { prompt, actions } of [...turns, GO_ON]) {
        agent.script(prompt, actions);
        await send(prompt);
      }
      return { reloaded: exchanges.pop() ?? [], live: exchanges.flat() };
    };

  const recorders: Partial<Record<ReaderName, Recorder>> = {
    'ai-sdk': real((tapped) => {
      const transport = new DefaultChatTransport({ api: site.url('/ai-sdk'), fetch: tapped });
      const messages: UIMessage[] = [];
      return async (text) => {
        const at = messages.push({
          id: `u${messages.length}`,
          role: 'user',
          parts: [{ type: 'text', text }],
        });
        const stream = await transport.sendMessages({ chatId: 'c', trigger: 'submit-message', messages });
        for await (const message of readUIMessageStream({ stream })) messages[at] = message;
      };
    }),
    'ag-ui': real((tapped) => {
      const client = new HttpAgent({ url: site.url('/ag-ui'), fetch: tapped });
      return (content) => {
        client.addMessage({ id: `u${client.messages.length}`, role: 'user', content });
        return client.runAgent();
      };
    }),
    openai: async (turns) => {
      const requests = (soFar: ActedTurn[], last: ActedTurn) =>
        last.actions.flatMap((action, at) => {
          const messages = openAiMessages([
            ...soFar.slice(0, -1),
            { ...last, actions: last.actions.slice(0, at) },
          ]);
          return streamed('/v1/chat/completions', { messages }, openAiReply(action));
        });
      return { live: eachTurn(turns, requests), reloaded: requests([...turns, GO_ON], GO_ON) };
    },
    langgraph: async (turns) => ({
      live: eachTurn(turns, (soFar, { prompt }) => {
        const body = { assistant_id: 'agent', input: { messages: [{ type: 'human', content: prompt }] } };
        return streamed('/threads/t1/runs/stream', body, langGraphRun(soFar));
      }),
      reloaded: exchange('/threads/t1/history', [JSON.stringify([langGraphState(turns)])]),
    }),
    'open-webui': async (turns) => ({
      live: eachTurn(turns, ({ length }, turn) => [
        ...exchange('/api/chat/completions', ['{"status":true,"chat_id":"t1"}'], {
          ...{ id: `a${length}`, session_id: 's', chat_id: length > 1 ? 't1' : undefined },
          user_message: { content: turn.prompt },
        }),
        ...socketFrames(openWebUiEvents('t1', `a${length}`, turn)),
      ]),
      reloaded: exchange(`/api/v1/chats/${CHAT}`, [JSON.stringify(openWebUiChat('t1', turns))]),
    }),
    chainlit: async (turns) => ({
      live: eachTurn(turns, (_, turn) =>
        chainlitSocket(chainlitConnect('s'), turn.prompt, chainlitFrames('t1', turn)),
      ),
      reloaded: chainlitSocket(chainlitConnect('later', 't1'), undefined, [
        packet('resume_thread', { id: 't1', steps: turns.flatMap((turn) => chainlitSteps('t1', turn)) }),
      ]),
    }),
    opencode: async (turns) => ({
      live: [
        ...exchange('/session/t1/message?limit=20', ['[]']),
        ...eachTurn(turns, (_, turn) => [
          ...exchange('/session/t1/prompt_async', [], { parts: [{ type: 'text', text: turn.prompt }] }),
          ...streamed('/global/event', undefined, openCodeEvents('t1', turn), { method: 'GET' }),
        ]),
      ],
      reloaded: exchange('/session/t1/message?limit=20', [
        JSON.stringify(turns.flatMap((turn) => openCodeMessages('t1', turn))),
      ]),
    }),
    librechat: async (turns) => ({
      live: eachTurn(turns, (soFar, { prompt: text }) => [
        ...exchange('/api/agents/chat/agents', ['{"streamId":"s1","conversationId":"t1"}'], {
          text,
          endpoint: 'agents',
        }),
        ...streamed('/api/agents/chat/stream/s1', undefined, libreChatStream('t1', soFar), { method: 'GET' }),
      ]),
      reloaded: exchange(`/api/messages/${CHAT}`, [JSON.stringify(libreChatMessages('t1', turns))]),
    }),
  };
  return { recorders, close: () => Promise.all([agent.close(), site.close()]) };
}
