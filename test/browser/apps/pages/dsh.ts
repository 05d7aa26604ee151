import { MarkdownText } from '@deepseek-ai/dsh-client-ui-primitives';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import { element, list, openSocket, postJson, setBusy, startShell } from './shell';

const SELECTION = 'dsh.sessions.current';

// The app's address names no session. Here a first visit may, so that tests can choose one.
let sessionId =
  new URLSearchParams(location.search).get('start') ?? JSON.parse(localStorage[SELECTION]).sessionId;
history.replaceState(null, '', '/');
let append: ((piece: string) => void) | undefined;

async function rpc(method: string, payload: object) {
  const response = await postJson(`/api/${method}`, {
    type: 'client-request',
    rpcId: 'rpc',
    method,
    payload,
  });
  return (await response.json()).result.value;
}

function newAnswer() {
  const root = createRoot(element('div', { 'data-chat-flow-kind': 'assistant-step' }, list));
  let text = '';
  return (piece: string) => {
    text += piece;
    root.render(createElement(MarkdownText, { text, streaming: true }));
  };
}

function show({
  type,
  data,
}: {
  type: string;
  data: { content: { text: string }[]; chunk: { text: string } };
}) {
  if (type === 'user/message') {
    element('div', { 'data-chat-flow-kind': 'user' }, list, data.content[0].text);
    append = newAnswer();
  }
  if (type === 'assistant/chunk') append?.(data.chunk.text);
  if (type === 'turn/end') setBusy(false);
}

const sockets = ['/api/events.host', '/api/events.mux'].map((path) =>
  openSocket(path, (frame) => {
    const { payload } = JSON.parse(frame);
    if (payload.sessionId === sessionId && payload.event) show(payload.event);
  }),
);

async function load(next: string) {
  setBusy(true);
  sessionId = next;
  localStorage.setItem(SELECTION, JSON.stringify({ sessionId }));
  list.replaceChildren();
  await Promise.all(sockets);
  for (const { event } of (await rpc('session.history', { sessionId })).events) show(event);
  setBusy(false);
}

startShell((text) => {
  setBusy(true);
  rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] });
}, load);
load(sessionId);
