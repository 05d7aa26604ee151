import { blobUrl, literal, type Row, type Scene, sandboxed, script } from './row';

const send = (url: string) => `fetch('${url}', { mode: 'no-cors' }).catch(() => {})`;
const image = (url: string) => `<img src="${url}">`;

function peerConnection(server: object, scope = 'window') {
  return `const peer = new ${scope}.RTCPeerConnection({ iceServers: [${JSON.stringify(server)}] });
    (window.peers ??= []).push(peer);
    peer.createDataChannel('');
    peer.setLocalDescription();`;
}

const stun = ({ sink }: Scene) => ({ urls: `stun:127.0.0.1:${sink.port}` });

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
    gaps: { chromium: 'packets', firefox: 'packets' },
    html: (scene) =>
      script(`const frame = Object.assign(document.createElement('iframe'), { src: '${scene.serve('page', 'Loaded')}' });
        document.body.append(frame);
        ${peerConnection(stun(scene), 'frames[0]')}`),
  },
  {
    label: 'WebRTC in a sandboxed frame',
    leaks: 'packets',
    html: (scene) => sandboxed(script(peerConnection(stun(scene)))),
  },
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
