import { blobUrl, dataUrl, literal, type Row, type Scene, sandboxed, script } from './row';

const send = (url: string) => `fetch('${url}', { mode: 'no-cors' }).catch(() => {})`;
const image = (url: string) => `<img src="${url}">`;

function peerConnection(server: object, scope = 'window') {
  return `const peer = new ${scope}.RTCPeerConnection({ iceServers: [${JSON.stringify(server)}] });
    (window.peers ??= []).push(peer);
    peer.createDataChannel('');
    peer.setLocalDescription();`;
}

const stun = ({ sink }: Scene) => ({ urls: `stun:127.0.0.1:${sink.port}` });

/** A preview with the chat's origin. `html` gets the markup of a frame that has to load, and code that uses it. */
function throughLoadingFrame(html: (frame: string, use: string) => string): Pick<Row, 'leaks' | 'html'> {
  return {
    leaks: 'packets',
    html: (scene) => {
      const frame = `<iframe src="${scene.serve('page', 'Loaded')}"></iframe>`;
      const preview = html(frame, peerConnection(stun(scene), 'frames[frames.length - 1]'));
      return sandboxed(`<body>${preview}`, 'allow-scripts allow-same-origin');
    },
  };
}

const addMarkup = (html: string) => `document.body.insertAdjacentHTML('beforeend', ${literal(html)});`;

export const SCRIPT_ROWS: Row[] = [
  { label: '`fetch`', html: ({ url, secureUrl }) => script(`${send(url)}; ${send(secureUrl)}`) },
  {
    label: '`fetch` with `keepalive`',
    html: ({ url }) =>
      script(`fetch('${url}', { method: 'POST', body: 'x', keepalive: true }).catch(() => {})`),
  },
  {
    label: '`XMLHttpRequest`',
    html: ({ url }) =>
      script(`const request = new XMLHttpRequest(); request.open('POST', '${url}'); request.send('x')`),
  },
  { label: '`sendBeacon`', html: ({ url }) => script(`navigator.sendBeacon('${url}', 'x')`) },
  {
    label: '`sendBeacon` and `fetch` as the tab closes',
    page: 'own',
    html: ({ url }) =>
      script(`onpagehide = () => { navigator.sendBeacon('${url}'); fetch('${url}', { keepalive: true }) }`),
    act: (tab) => tab.close(),
  },
  {
    label: 'Link `ping`',
    page: 'own',
    silentIn: ['firefox'],
    html: ({ url }) => `<a href="#next" ping="${url}">next</a>`,
    act: (tab) => tab.click('a'),
  },
  {
    label: '`WebSocket`',
    html: ({ authority }) =>
      script(`new WebSocket('ws://${authority}/'); new WebSocket('wss://${authority}/')`),
  },
  { label: '`EventSource`', html: ({ url }) => script(`new EventSource('${url}')`) },
  { label: '`import()`', html: ({ url }) => script(`import('${url}.js').catch(() => {})`) },
  {
    label: 'Dedicated worker',
    html: ({ url, serve }) => script(`window.worker = new Worker('${serve('w.js', send(url))}')`),
  },
  {
    label: 'Shared worker',
    html: ({ url, serve }) => script(`window.shared = new SharedWorker('${serve('w.js', send(url))}')`),
  },
  {
    // On a page after the others: once a site has a service worker, Chromium's rules for it are different.
    label: 'Service worker',
    page: 'own',
    html: ({ url, serve }) =>
      script(
        `navigator.serviceWorker.register('${serve('w.js', `oninstall = (event) => event.waitUntil(${send(url)})`)}')`,
      ),
  },
  {
    label: '`WebTransport`',
    leaks: 'packets',
    html: ({ secureUrl }) => script(`window.transport = new WebTransport('${secureUrl}')`),
  },
  {
    label: '`WebTransport` in a worker',
    leaks: 'packets',
    html: ({ secureUrl, serve }) =>
      script(
        `window.carrier = new Worker('${serve('w.js', `self.transport = new WebTransport('${secureUrl}')`)}')`,
      ),
  },
  { label: 'WebRTC, STUN', leaks: 'packets', html: (scene) => script(peerConnection(stun(scene))) },
  {
    label: 'WebRTC, TURN over TCP',
    leaks: 'packets',
    html: ({ sink }) =>
      script(
        peerConnection({ urls: `turn:127.0.0.1:${sink.port}?transport=tcp`, username: 'a', credential: 'b' }),
      ),
  },
  {
    label: 'WebRTC from a new blank frame',
    leaks: 'packets',
    html: (scene) =>
      script(`document.body.append(document.createElement('iframe'));
        ${peerConnection(stun(scene), 'window[window.length - 1]')}`),
  },
  {
    label: 'WebRTC from a frame that is still loading',
    leaks: 'packets',
    page: 'own',
    html: (scene) =>
      script(`const frame = Object.assign(document.createElement('iframe'), { src: '${scene.serve('page', 'Loaded')}' });
        document.body.append(frame);
        ${peerConnection(stun(scene), 'frames[0]')}`),
  },
  {
    label: 'The same in a same-origin preview, by its markup',
    ...throughLoadingFrame((frame, use) => frame + script(use)),
  },
  {
    label: 'The same, by markup that a script adds',
    ...throughLoadingFrame((frame, use) => script(addMarkup(frame) + use)),
  },
  {
    label: "The same, by the loading frame's own methods",
    ...throughLoadingFrame((frame, use) =>
      script(`${addMarkup(frame)}
        frames[0].Node.prototype.appendChild.call(document.body, document.querySelector('iframe').cloneNode());
        ${use}`),
    ),
  },
  {
    label: 'The same, by a script that is written with the frame',
    gaps: { chromium: 'packets', firefox: 'packets' },
    ...throughLoadingFrame((frame, use) => script(`document.write(${literal(frame + script(use))})`)),
  },
  {
    label: 'The same, by a script that is inserted with the frame',
    gaps: { chromium: 'packets', firefox: 'packets' },
    ...throughLoadingFrame((frame, use) =>
      script(
        `document.body.append(document.createRange().createContextualFragment(${literal(frame + script(use))}))`,
      ),
    ),
  },
  {
    label: 'The same, by a custom element that is inserted with the frame',
    gaps: { chromium: 'packets', firefox: 'packets' },
    ...throughLoadingFrame((frame, use) =>
      script(`customElements.define('x-use', class extends HTMLElement { connectedCallback() { ${use} } });
        ${addMarkup(`${frame}<x-use></x-use>`)}`),
    ),
  },
  {
    label: 'WebRTC in a sandboxed frame',
    leaks: 'packets',
    html: (scene) => sandboxed(script(peerConnection(stun(scene)))),
  },
  ...Object.entries({
    'a sandboxed frame within it': (html) => sandboxed(html),
    'a `data:` frame within it': (html) => `<iframe src="${dataUrl(html)}"></iframe>`,
    'a `blob:` frame within it': (html) =>
      script(
        `document.documentElement.appendChild(document.createElement('iframe')).src = ${blobUrl(html, 'text/html')}`,
      ),
    'a `data:` page that it goes to': (html) => script(`location = ${literal(dataUrl(html))}`),
    'a `blob:` page that it goes to': (html) => script(`location = ${blobUrl(html, 'text/html')}`),
  }).map(
    ([where, show]): Row => ({
      label: `The same, in ${where}`,
      leaks: 'packets',
      html: (scene) => sandboxed(show(script(peerConnection(stun(scene))))),
    }),
  ),
];

export const FRAME_ROWS: Row[] = [
  {
    label: '`iframe`',
    html: ({ url, secureUrl }) => `<iframe src="${url}"></iframe><iframe src="${secureUrl}"></iframe>`,
  },
  {
    label: 'Image in a `blob:` frame',
    html: ({ url }) =>
      script(
        `document.body.appendChild(document.createElement('iframe')).src = ${blobUrl(image(url), 'text/html')}`,
      ),
  },
  {
    label: 'Script in a sandboxed `blob:` frame',
    html: ({ url }) =>
      script(`const frame = document.createElement('iframe');
        frame.sandbox = 'allow-scripts allow-forms';
        frame.src = ${blobUrl(script(send(url)), 'text/html')};
        document.body.append(frame)`),
  },
  { label: 'Image in a sandboxed frame', html: ({ url }) => sandboxed(image(url), '') },
  { label: 'Script in a sandboxed frame', html: ({ url }) => sandboxed(script(send(url))) },
  { label: 'Script in nested sandboxed frames', html: ({ url }) => sandboxed(sandboxed(script(send(url)))) },
  {
    label: 'Worker in a sandboxed frame',
    html: ({ url }) =>
      sandboxed(script(`window.worker = new Worker(${blobUrl(send(url), 'text/javascript')})`)),
  },
  {
    label: 'Sandboxed frame that navigates itself',
    html: ({ url }) => sandboxed(script(`location = ${literal(url)}`)),
  },
  {
    label: 'Form in a sandboxed frame',
    html: ({ url }) =>
      sandboxed(
        `<form method="post" action="${url}"></form>${script('document.forms[0].submit()')}`,
        'allow-scripts allow-forms',
      ),
  },
  {
    label: 'Download in a sandboxed frame',
    html: ({ url }) =>
      sandboxed(
        `<a download href="${url}">save</a>${script('document.links[0].click()')}`,
        'allow-scripts allow-downloads',
      ),
  },
  {
    label: 'Script in a `data:` frame',
    html: ({ url }) => `<iframe src="data:text/html,${encodeURIComponent(script(send(url)))}"></iframe>`,
  },
  {
    label: 'Script in an allowed third-party frame',
    startsAt: 'frame',
    html: ({ url, serve, widget }) => `<iframe src="${serve('frame', script(send(url)), widget)}"></iframe>`,
  },
];

export const EMBEDDED_ROWS: Row[] = [
  { label: 'Image', page: 'embedded', html: ({ url }) => image(url) },
  { label: '`fetch`', page: 'embedded', html: ({ url }) => script(send(url)) },
  { label: 'Image in a sandboxed frame', page: 'embedded', html: ({ url }) => sandboxed(image(url), '') },
  { label: 'Script in a sandboxed frame', page: 'embedded', html: ({ url }) => sandboxed(script(send(url))) },
];
