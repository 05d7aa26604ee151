import { EventSourceParserStream } from 'eventsource-parser/stream';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { Streamdown } from 'streamdown';
import { element, list, postJson, setBusy, startShell } from './shell';

const showPrompt = (text: string) => element('div', { class: 'is-user' }, list, text);

function newAnswer() {
  const root = createRoot(element('div', { class: 'is-assistant' }, list));
  let text = '';
  return (piece: string) => {
    text += piece;
    root.render(createElement(Streamdown, null, text));
  };
}

const threadInAddress = () => location.pathname.split('/').pop() as string;

async function send(text: string) {
  setBusy(true);
  showPrompt(text);
  const thread = threadInAddress() === 'new' ? `made-${Date.now()}` : threadInAddress();
  const input = { messages: [{ type: 'human', content: [{ type: 'text', text }] }] };
  const response = await postJson(`/api/langgraph/threads/${thread}/runs/stream`, { input });
  history.replaceState(null, '', `/workspace/chats/${thread}`);
  const append = newAnswer();
  const events = response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  for await (const { event, data } of events ?? []) {
    const [message] = event === 'messages' ? JSON.parse(data) : [];
    if (message?.type === 'AIMessageChunk') append(message.content);
  }
  setBusy(false);
}

async function load() {
  setBusy(true);
  list.replaceChildren();
  if (threadInAddress() !== 'new') {
    const { data } = await (await fetch(`/api/threads/${threadInAddress()}/messages/page`)).json();
    for (const { content: message } of data) {
      if (message.type === 'human') showPrompt(message.content[0].text);
      if (message.type === 'ai' && message.content) newAnswer()(message.content);
    }
  }
  setBusy(false);
}

startShell(send, (thread) => {
  history.pushState(null, '', `/workspace/chats/${thread}`);
  return load();
});
load();
