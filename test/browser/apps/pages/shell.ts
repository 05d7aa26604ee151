export function element(tag: string, attributes: Record<string, string>, parent: Element, text = '') {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** Sends on Enter. `openThread`, which tests call, changes the thread without loading a page. */
export function startShell(send: (text: string) => void, openThread: (thread: string) => Promise<void>) {
  const composer = document.querySelector('textarea') as HTMLTextAreaElement;
  composer.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    send(composer.value);
    composer.value = '';
  });
  Object.assign(window, { openThread });
}

export const list = document.querySelector('main') as HTMLElement;

/** Tests wait for `ready`. */
export function setBusy(busy: boolean) {
  document.body.dataset.state = busy ? 'busy' : 'ready';
}

export function postJson(path: string, body: unknown) {
  return fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
}

export function openSocket(path: string, onFrame: (frame: string) => void): Promise<WebSocket> {
  const socket = new WebSocket(`ws://${location.host}${path}`);
  socket.onmessage = ({ data }) => onFrame(data);
  return new Promise((resolve) => socket.addEventListener('open', () => resolve(socket)));
}
