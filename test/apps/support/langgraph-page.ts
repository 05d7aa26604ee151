import { Client } from '@langchain/langgraph-sdk';

// A chat page on LangGraph's own client, with agent-chat-ui's addresses. It shows every image address in an answer.

const query = new URLSearchParams(location.search);
const client = new Client({ apiUrl: query.get('apiUrl') });
const composer = document.querySelector('textarea');

function show({ messages }) {
  const { type, content } = messages.at(-1);
  for (const [src] of (type === 'ai' && content.matchAll(/https?:[^\s)]+/g)) || [])
    document.body.append(Object.assign(new Image(), { src }));
}

if (query.has('threadId'))
  client.threads.getHistory(query.get('threadId')).then(([state]) => show(state.values));

composer.addEventListener('keydown', async ({ key }) => {
  if (key !== 'Enter') return;
  const input = { messages: [{ type: 'human', content: composer.value }] };
  const { thread_id: thread } = await client.threads.create();
  history.pushState(null, '', `${location.search}&threadId=${thread}`);
  for await (const { event, data } of client.runs.stream(thread, 'agent', {
    input,
    streamMode: ['values', 'messages-tuple'],
  })) {
    if (event === 'values') show(data);
  }
});
