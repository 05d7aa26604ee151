import { HttpAgent } from '@ag-ui/client';
import { DefaultChatTransport, readUIMessageStream, type UIMessage } from 'ai';
import { io } from 'socket.io-client';
import { SSE } from 'sse.js';

// A chat page on each format's own client. It shows every image address in an answer.

const query = new URLSearchParams(location.search);
const composer = document.querySelector('textarea');
const api = query.get('api') ?? '';

function show(answer: string) {
  for (const [src] of answer.matchAll(/http:[^\s"]+\.png[^\s"]*/g)) {
    if (![...document.images].some((image) => image.src === src))
      document.body.append(Object.assign(new Image(), { src }));
  }
}

const post = (path: string, body: object) =>
  fetch(path, { method: 'POST', body: JSON.stringify(body) }).then((reply) => reply.json());

const CLIENTS = {
  async 'ai-sdk'(text: string) {
    const messages: UIMessage[] = [{ id: 'u', role: 'user', parts: [{ type: 'text', text }] }];
    const transport = new DefaultChatTransport({ api: `${api}/ai-sdk` });
    const stream = await transport.sendMessages({ chatId: 'c', trigger: 'submit-message', messages });
    let answer = '';
    for await (const { parts } of readUIMessageStream({ stream })) answer = parts.at(-1)?.text ?? '';
    // The chat gets its address only now.
    history.replaceState(null, '', `/chat/${Date.now()}${location.search}`);
    show(answer);
  },
  async 'ag-ui'(content: string) {
    const agent = new HttpAgent({
      url: `${api}/ag-ui`,
      initialMessages: [{ id: 'u', role: 'user', content }],
    });
    await agent.runAgent();
    show(String(agent.messages.at(-1)?.content));
  },
  async 'open-webui'(content: string) {
    const socket = io({ path: '/ws/socket.io', transports: [query.get('transport')] });
    socket.on('events', ({ data }) => show(data.data.output.at(-1).content?.[0].text ?? ''));
    await new Promise((connected) => socket.once('connect', connected));
    await post('/api/chat/completions', { id: 'a', session_id: socket.id, user_message: { content } });
  },
  async librechat(text: string) {
    const { streamId } = await post('/api/agents/chat/agents', { text, endpoint: 'agents' });
    const Source = query.get('transport') === 'xhr' ? SSE : EventSource;
    const source = new Source(`/api/agents/chat/stream/${streamId}`);
    source.addEventListener('message', ({ data }) => {
      const { responseMessage } = JSON.parse(data);
      if (!responseMessage) return;
      source.close();
      show(responseMessage.content.at(-1).text);
    });
  },
};

composer.addEventListener('keydown', (event) => {
  if (event.key === 'Enter')
    CLIENTS[query.get('client')](composer.value).catch((error) => (document.title = error.name));
});
