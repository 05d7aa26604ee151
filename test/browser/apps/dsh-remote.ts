import { WebSocketServer } from 'ws';
import { startSite } from '../../harness';
import { dshReply } from '../../wire/dsh';
import { dshItem, dshItems, dshOpen, dshSnapshot } from '../../wire/dsh-remote';
import { Agent } from './servers';

/** Runs in the page. It shows each address in an answer as an image. */
function runPage(openFrame: string) {
  const composer = document.querySelector('[data-composer-input]') as HTMLElement;
  const list = document.querySelector('main') as HTMLElement;
  const socket = new WebSocket(`ws://${location.host}/api/remote.mux`);
  let sessionId = '';

  function openThread(next: string) {
    if (sessionId) socket.send(JSON.stringify({ type: 'cancel', streamId: sessionId }));
    sessionId = next;
    localStorage.setItem('dsh.sessions.current', JSON.stringify({ sessionId }));
    list.replaceChildren();
    socket.send(openFrame.replaceAll('SESSION', sessionId));
  }
  socket.onopen = () => openThread(new URLSearchParams(location.search).get('start') ?? '');
  socket.onmessage = ({ data }) => {
    const { value } = JSON.parse(data);
    for (const { event } of value.records ?? [value]) {
      if (event?.type !== 'assistant/message') continue;
      for (const src of event.data.message.content[0].text.split(' ')) {
        list.append(Object.assign(new Image(), { src }));
      }
    }
    document.body.dataset.state = 'ready';
  };

  // As Lexical does, the editor cancels the browser's edits and makes its own.
  function edit(change: (text: string) => string) {
    composer.textContent = change(composer.textContent);
  }
  composer.addEventListener('beforeinput', (event) => {
    event.preventDefault();
    edit((text) => text + event.data);
  });
  composer.addEventListener('keydown', (event) => {
    if (event.key !== 'Backspace' && event.key !== 'Enter') return;
    event.preventDefault();
    if (event.key === 'Backspace') return edit((text) => text.slice(0, -1));
    const request = { sessionId, content: [{ type: 'text', text: composer.textContent }] };
    const body = JSON.stringify({ method: 'session/prompt', payload: { args: { request } } });
    fetch('api/session/prompt', { method: 'POST', body });
    edit(() => '');
  });
  Object.assign(window, { openThread, edit });
}

/** A server and a page with the wire format and the kind of composer of DeepSeek Harness 0.1.5. */
export async function startDshRemote() {
  const agent = new Agent();
  const page = `<!doctype html><link rel="icon" href="data:,">
    <div data-composer-card><div data-composer-input contenteditable style="white-space: pre-wrap"></div></div>
    <main></main><script>(${runPage})(${JSON.stringify(JSON.stringify(dshOpen('SESSION', 'SESSION')))})</script>`;
  const site = await startSite({ '/': page }, { host: 'dsh.test' });
  const followers = new Map<string, (item: object) => void>();
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const { type, streamId, payload } = JSON.parse(String(data));
      if (type !== 'open') return;
      const { sessionId } = payload.args.request.address;
      const send = (item: object) => socket.send(dshItem(streamId, item));
      followers.set(sessionId, send);
      send(dshSnapshot(sessionId, agent.turns(sessionId)));
    }),
  );
  site.route('/api/session/*', ({ body, path }) => {
    const { sessionId, content } = JSON.parse(body).payload.args.request;
    if (path.endsWith('/cancel')) agent.stopped.push(sessionId);
    if (path.endsWith('/prompt')) {
      agent.run(sessionId, content[0].text, {
        pieces: (turns) => dshItems(sessionId, turns),
        closing: 1,
        send: (item) => followers.get(sessionId)?.(item),
      });
    }
    return { headers: { 'content-type': 'application/json' }, body: dshReply({ accepted: true }) };
  });
  return { site, agent };
}
