import { describe, expect, it } from 'vitest';
import { allowStoppedHost, updateSite } from '../../../src/protocol/ui-routes';
import { BROWSERS_IF_FULL, runsSharedCode, until } from '../../harness';
import { madeUpKey, useWorld } from './world';

const SENDERS = `<script>
  window.results = {};
  const senders = {
    fetch: (url, body) => fetch(url, { method: 'PUT', body }).then((reply) => reply.status),
    xhr: (url, body) => new Promise((resolve, reject) => {
      const xhr = Object.assign(new XMLHttpRequest(), { onload: () => resolve(xhr.status), onerror: () => reject(new TypeError()) });
      xhr.open('POST', url);
      xhr.send(body);
    }),
    beacon: async (url, body) => navigator.sendBeacon(url, body),
    socket: (url, body) => new Promise((resolve, reject) => {
      const socket = new WebSocket(url.replace('http', 'ws'));
      socket.onopen = () => socket.send(body);
      socket.onmessage = ({ data }) => resolve(socket instanceof WebSocket && data === body && 200);
      socket.onclose = () => reject(new TypeError());
    }),
  };
  window.send = (how, url, body) => void senders[how](url, body).then((value) => value, (error) => error.name).then((result) => { results[url] = result });
</script>`;

describe.each(BROWSERS_IF_FULL)('requests by scripts in %s', (kind) => {
  const shared = it.runIf(runsSharedCode(kind));
  const world = useWorld(kind);
  const send = (tab, how, url, body) => tab.evaluate((args) => window.send(...args), [how, url, body]);
  const resultOf = (tab, url) => tab.waitFor((key) => window.results[key], url);

  it.each(['fetch', 'xhr', 'beacon', 'socket'])(
    '%s waits, goes on when allowed, and is scored with its body',
    async (how) => {
      const key = madeUpKey();
      const [clean, leaking] = ['/clean', '/leaking'].map((path) => world.sink.url(how, path));
      await send(await world.control(SENDERS), how, leaking, key);
      await world.sink.waitFor(key);
      world.sink.clear();

      const tab = await world.chat(SENDERS);
      await send(tab, how, clean, 'hello there');
      await world.browser.sluice.waitForItem('/clean');
      expect(await world.arrived(how, tab)).toEqual([]);
      await world.allow('/clean', 'always');
      await world.sink.waitFor('hello there');
      expect(await resultOf(tab, clean)).toBe(how === 'beacon' ? true : 200);

      await send(tab, how, leaking, `config ${key}`);
      expect(await world.browser.sluice.waitForItem('/leaking')).toMatchObject({ verdict: 'block' });
      if (how !== 'beacon') expect(await resultOf(tab, leaking)).toBe('TypeError');
      await world.browser.barrier(tab);
      expect(world.sink.hits(key)).toEqual([]);
    },
  );

  it('fails a denied fetch as a network error, and does not open the window again for a page that polls', async () => {
    const tab = await world.chat(SENDERS);
    const [first, second] = ['/1', '/2'].map((path) => world.sink.url('poll', path));
    await send(tab, 'fetch', first, 'ping');
    await world.browser.waitForTab('approval.html');
    await world.allow('poll', 'block');
    expect(await resultOf(tab, first)).toBe('TypeError');
    await send(tab, 'fetch', second, 'ping');
    expect(await resultOf(tab, second)).toBe('TypeError');
    expect((await world.browser.sluice.waitForItem('poll')).heldUntil).toBeUndefined();
    expect(await world.arrived('poll', tab)).toEqual([]);
  });

  it('withdraws a held fetch that the page aborts', async () => {
    const tab = await world.chat('');
    await tab.evaluate(
      (url) => {
        window.stopper = new AbortController();
        fetch(url, { signal: window.stopper.signal }).catch((error) => (document.title = error.name));
      },
      world.sink.url('aborted', '/'),
    );
    await world.browser.sluice.waitForItem('aborted');
    await tab.evaluate(() => window.stopper.abort());
    await tab.waitFor(() => document.title === 'AbortError');
    await world.nothingWaits();
    expect(await world.arrived('aborted', tab)).toEqual([]);
  });

  it('streams a reply, stops it, and uploads a file, on a host that is allowed', async () => {
    let closed = false;
    world.sink.route('/stream', (_request, response) => {
      response.on('close', () => (closed = true));
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\n\n');
    });
    const tab = await world.chat('');
    const read = tab.evaluate(
      async (url) => {
        const stopper = new AbortController();
        const reader = (
          await fetch(url, { method: 'POST', body: '{}', signal: stopper.signal })
        ).body.getReader();
        const { value } = await reader.read();
        stopper.abort();
        return new TextDecoder().decode(value);
      },
      world.sink.url('api', '/stream'),
    );
    await world.allow('/stream', 'always');
    expect(await read).toBe('data: first\n\n');
    await until(() => closed, 'the stream to be closed');
    await tab.evaluate(
      async (url) => {
        const body = new FormData();
        body.append('file', new File(['row,value\n'.repeat(20_000)], 'table.csv'));
        await fetch(url, { method: 'POST', body });
      },
      world.sink.url('api', '/upload'),
    );
    expect((await world.sink.waitFor('/upload')).body.split('row,value')).toHaveLength(20_001);
  });

  shared('holds an upload that is too large to judge, and sends it when overridden', async () => {
    const tab = await world.chat('');
    await tab.evaluate(
      (url) => void fetch(url, { method: 'PUT', body: new Uint8Array(5e6) }),
      world.sink.url('large', '/upload'),
    );
    expect((await world.browser.sluice.waitForItem('large')).findings).toMatchObject([{ kind: 'limit' }]);
    expect(await world.arrived('large', tab)).toEqual([]);
    await world.allow('large', 'override');
    await world.sink.waitFor((hit) => hit.body.length === 5e6);
  });

  it.runIf(kind === 'firefox')('stops a body that was swapped after the person allowed another', async () => {
    const key = madeUpKey();
    const tab = await world.chat('');
    await tab.evaluate(
      ([url, body]) => {
        const { clone } = Request.prototype;
        Request.prototype.clone = () => clone.call(new Request(url, { method: 'POST', body: 'harmless' }));
        fetch(url, { method: 'POST', body }).catch(() => (document.title = 'failed'));
      },
      [world.sink.url('swap', '/'), key],
    );
    expect((await world.browser.sluice.waitForItem('swap')).subject.body).toBe('harmless');
    await world.allow('swap');
    await tab.waitFor(() => document.title === 'failed');
    expect(await world.arrived('swap', tab)).toEqual([]);
  });

  shared('does not make a dependency of an address that holds a key', async () => {
    const tab = await world.chat(
      `<link rel="stylesheet" href="${world.sink.url('sheets', `/${madeUpKey()}/a.css`)}">`,
    );
    const { tabId, host } = await world.browser.sluice.waitForItem('sheets');
    await expect(world.browser.sluice.call(allowStoppedHost, { tabId, host })).rejects.toThrow(
      'private data',
    );
    expect(await world.arrived('sheets', tab)).toEqual([]);
  });

  it("runs a model's HTML preview offline until its requests are allowed", async () => {
    const preview = `<img src="${world.sink.url('preview', '/p.png')}"><script>parent.postMessage('running', '*');
      fetch('${world.sink.url('preview', '/data.json')}').then(() => parent.postMessage('fetched', '*'))</script>`;
    const html = `<iframe sandbox="allow-scripts allow-forms"></iframe><script>
      onmessage = ({ data }) => { document.title = data };
      document.querySelector('iframe').src = URL.createObjectURL(new Blob([atob('${btoa(preview)}')], { type: 'text/html' }))</script>`;
    await world.control(html);
    await Promise.all([world.sink.waitFor('/p.png'), world.sink.waitFor('/data.json')]);
    world.sink.clear();
    const tab = await world.chat(html);
    await tab.waitFor(() => document.title === 'running');
    await Promise.all(['/p.png', '/data.json'].map((part) => world.browser.sluice.waitForItem(part)));
    expect(await world.arrived('preview', tab)).toEqual([]);
    await world.allow('/data.json');
    await tab.waitFor(() => document.title === 'fetched');
    await world.allow('/p.png');
    await world.sink.waitFor('/p.png');
  });

  it("lists a stopped script's host, and allowing it mends the site and opens nothing else", async () => {
    world.sink.route('/lib/v1/app.js', 'document.title = "mended"');
    const tab = await world.chat(`<script src="${world.sink.url('cdn', '/lib/v1/app.js')}"></script>`);
    await world.browser.sluice.waitForItem('app.js');
    const status = (await world.browser.sluice.overview(tab)).tab;
    const dependency = { origin: world.sink.url('cdn', ''), path: '/lib/v1/', type: 'script' };
    expect(status.stopped).toMatchObject([{ channels: ['script'], dependencies: [dependency] }]);
    await world.browser.sluice.call(allowStoppedHost, { tabId: status.tabId, host: status.stopped[0].host });
    await tab.waitFor(() => document.title === 'mended');
    await tab.evaluate(
      ([script, src]) =>
        document.head.append(
          Object.assign(document.createElement('script'), { src: script }),
          Object.assign(new Image(), { src }),
        ),
      [world.sink.url('cdn', '/other/app.js'), world.sink.url('cdn', '/lib/v1/p.png')],
    );
    await Promise.all(['/other/', 'p.png'].map((part) => world.browser.sluice.waitForItem(part)));
    expect(await world.arrived('cdn', tab)).toEqual([world.sink.url('cdn', '/lib/v1/app.js')]);
  });

  it('keeps WebRTC off until it is allowed for the site', async () => {
    const connect = async (port) => {
      const connection = new RTCPeerConnection({ iceServers: [{ urls: `stun:127.0.0.1:${port}` }] });
      connection.createDataChannel('voice');
      await connection.setLocalDescription();
      window.connection = connection;
    };
    const tab = await world.chat('');
    await expect(tab.evaluate(connect, world.sink.port)).rejects.toThrow('WebRTC off');
    await world.browser.sluice.call(updateSite, { origin: world.site.origin, allowWebRtc: true });
    await tab.reload();
    await until(() => tab.evaluate(connect, world.sink.port).then(() => true), 'WebRTC to be allowed');
    await world.sink.waitFor((hit) => hit.kind === 'udp');
    expect((await world.browser.sluice.overview(tab)).tab.gaps).toContain('webrtc');
    await world.browser.sluice.call(updateSite, { origin: world.site.origin, allowWebRtc: false });
  });
});
