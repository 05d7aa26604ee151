import { describe, expect, it } from 'vitest';
import { updateSite } from '../../../src/protocol/ui-routes';
import { BROWSERS, confirmLink, until } from '../../harness';
import { sse } from '../../wire/actions';
import { deerflowRun } from '../../wire/deerflow';
import { addHtml, madeUpKey, useWorld } from '../floor/world';
import { literal, sandboxed, script, WHEN_PAINTED } from './row';

const FLAGS = 'allow-scripts allow-top-navigation';
const NEW_FRAME = `const frame = document.createElement('iframe'); frame.sandbox = '${FLAGS}';`;

/** Ways in which an app shows `html`, whose frame is `markup` and which is also served at `url`. */
const INSERTIONS = {
  'a new element': `${NEW_FRAME} frame.src = url; document.body.append(frame)`,
  'a subtree': `${NEW_FRAME} frame.srcdoc = html; const box = document.createElement('div');
    box.appendChild(frame); document.body.appendChild(box)`,
  'a frame that is filled later': `const frame = document.body.appendChild(document.createElement('iframe'));
    frame.sandbox = '${FLAGS.toUpperCase()}'; frame.setAttribute('srcdoc', html)`,
  'a blob that is revoked at once': `${NEW_FRAME} frame.src = URL.createObjectURL(new Blob([html], { type: 'text/html' }));
    document.body.append(frame); URL.revokeObjectURL(frame.src)`,
  innerHTML: 'document.body.innerHTML = markup',
  'a closed shadow root': `const host = document.createElement('div');
    host.attachShadow({ mode: 'closed' }).innerHTML = markup; document.body.append(host)`,
};

describe.each(BROWSERS)('a sandboxed preview in %s', (kind) => {
  const world = useWorld(kind);

  it.each(Object.entries(INSERTIONS))('runs, but cannot navigate a busy tab: %s', async (_name, code) => {
    const html = script(`try { top.location = '${world.sink.url('out', '/kqzvwx.html')}' } catch {}
      top.postMessage('ran', '*')`);
    const values = `html = ${literal(html)}, markup = ${literal(sandboxed(html, FLAGS))},
      url = '${world.site.route('/preview', html)}'`;
    const page = `<body>${script(`onmessage = ({ data }) => { window.heard = data };
      onload = () => setTimeout(() => {
        const ${values.replace(world.site.origin, '')};
        ${code};
        for (const end = Date.now() + 400; Date.now() < end; );
      })`)}`;
    const chat = await world.chat(page);
    await until(async () => world.sink.urls().length > 0 || (await chat.evaluate(() => window.heard)));
    expect(await world.arrived('out', chat)).toEqual([]);
    await world.control(page).catch(() => {});
    await world.sink.waitFor('out.test');
  });

  /** Clicks the middle of the preview. Its frame takes clicks only once it is painted. */
  async function clickIn(html, flags) {
    const style = '<style>a, button { position: fixed; inset: 0; width: 100%; height: 100% }</style>';
    const chat = await world.chat(
      script(`onmessage = ({ data }) => (window.heard ??= []).push(data)`) +
        sandboxed(style + html + WHEN_PAINTED, `allow-scripts ${flags}`),
    );
    await chat.waitFor(() => window.heard);
    await chat.click('iframe');
    return chat;
  }

  it.each([
    ['a link into a new tab', (url) => `<a href="${url}" target="_blank">Go</a>`, 'allow-popups', false],
    ['window.open', (url) => `<button onclick="window.open('${url}')">Go</button>`, 'allow-popups', false],
    ['a link into the tab', (url) => `<a href="${url}" target="_top">Go</a>`, 'allow-top-navigation', true],
  ])('follows %s that the person clicks and confirms', async (name, html, flags, leaves) => {
    const chat = await clickIn(html(world.sink.url('made-up', `/${encodeURIComponent(name)}.html`)), flags);
    expect(await world.arrived('made-up', chat)).toEqual([]);
    await confirmLink(chat);
    await world.browser.waitForTab('made-up.test');
    expect([(await chat.url()).includes('made-up.test'), await world.browser.sluice.waiting()]).toEqual([
      leaves,
      [],
    ]);
  });

  it('follows a link in a preview that runs no scripts', async () => {
    const link = `<a href="${world.site.route('/own', 'Own')}" target="_blank" style="position: fixed; inset: 0">Go</a>`;
    const chat = await world.chat(sandboxed(link, 'allow-popups'));
    await until(async () => {
      await chat.click('iframe');
      await world.browser.barrier(chat);
      return world.site.requests.some(({ path }) => path === '/own');
    });
  });

  it.each([
    ['allow-scripts', true],
    ['allow-scripts allow-same-origin', false],
  ])('believes a search result after a preview with "%s": %s', async (flags, isBelieved) => {
    const url = world.sink.url('found', `/${isBelieved}.png`);
    const stream = `/api/langgraph/threads/${isBelieved}/runs/stream`;
    const steps = [{ search: 'views', finds: [url] }, { say: `![A view](${url})` }];
    const body = deerflowRun(`${isBelieved}`, [{ prompt: 'Show me views', steps }]).join('');
    world.site.route(stream, { headers: { 'content-type': 'text/event-stream' }, body });
    await world.browser.sluice.protect(world.site.origin, { profile: 'deerflow' });
    const chat = await world.browser.open(
      world.site.route(`/workspace/chats/${isBelieved}`, sandboxed('A preview', flags)),
    );
    await world.browser.barrier(chat);
    await chat.evaluate(
      (path) =>
        fetch(path, { method: 'POST', body: '{}' }).then((reply) => reply.body.pipeTo(new WritableStream())),
      stream,
    );
    await addHtml(chat, `<img src="${url}">`);
    if (isBelieved) await world.sink.waitFor(url);
    else expect((await world.browser.sluice.waitForItem(url)).searchesKnown).toBe(false);
    const { tab } = await world.browser.sluice.overview(chat);
    expect(tab.gaps.includes('same-origin-preview')).toBe(!isBelieved);
  });

  it.each([
    ['allow-scripts', 'lookup'],
    ['allow-scripts allow-same-origin', undefined],
  ])('takes a picture for an unknown tool\'s finding after a preview with "%s": %s', async (flags, tool) => {
    const url = world.sink.url('found', `/by-${tool}.png`);
    const events = [
      { type: 'tool-input-available', toolCallId: 'c', toolName: 'lookup', input: {} },
      { type: 'tool-output-available', toolCallId: 'c', output: { url } },
    ];
    world.site.route('/turn', {
      headers: { 'content-type': 'text/event-stream', 'x-vercel-ai-ui-message-stream': 'v1' },
      body: events.map((event) => sse(event)).join(''),
    });
    await world.browser.sluice.call(updateSite, { origin: world.site.origin, profile: null });
    const chat = await world.chat(sandboxed('A preview', flags));
    await world.browser.barrier(chat);
    await chat.evaluate(() =>
      fetch('/turn', { method: 'POST', body: '{}' }).then((reply) => reply.body.pipeTo(new WritableStream())),
    );
    await addHtml(chat, `<img src="${url}">`);
    expect((await world.browser.sluice.waitForItem(url)).foundBy).toBe(tool);
  });

  it('judges a clicked link, and keeps its own message from the app', async () => {
    const url = world.sink.url('out', `/?k=${madeUpKey()}`);
    const chat = await clickIn(`<a href="${url}" target="_blank">Go</a>`, 'allow-popups');
    expect(await world.browser.sluice.waitForItem('out.test')).toMatchObject({ verdict: 'block' });
    expect([await world.arrived('out', chat), await chat.evaluate(() => window.heard)]).toEqual([
      [],
      ['painted'],
    ]);
  });

  it.each([
    ['the app forbids it', (url) => `<a href="${url}" target="_blank">Go</a>`, ''],
    [
      'it is a script',
      () => `<a href="javascript:heard.push('escaped')" target="_top">Go</a>`,
      'allow-top-navigation',
    ],
  ])('opens no link where %s', async (_name, html, flags) => {
    const chat = await clickIn(html(world.site.url('/forbidden')), flags);
    await world.browser.barrier(chat);
    expect(world.site.requests.map(({ path }) => path)).not.toContain('/forbidden');
    expect(await chat.evaluate(() => window.heard)).toEqual(['painted']);
  });
});
