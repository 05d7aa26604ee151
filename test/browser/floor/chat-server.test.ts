import { describe, expect, it } from 'vitest';
import { surveyTab, undoAnswer } from '../../../src/protocol/ui-routes';
import { BROWSERS_IF_FULL, noticeText, runsSharedCode, type Tab, until } from '../../harness';
import { HEAD, useWorld } from './world';

const MESSAGE = 'My landlord is called Quillon and I owe him "rent"';

describe.each(BROWSERS_IF_FULL)('a chat with its server on another origin, in %s', (kind) => {
  const shared = it.runIf(runsSharedCode(kind));
  const world = useWorld(kind);

  /** Protects it as the popup does, with every box ticked. */
  async function openChat(name: string, { atLoad = '', first = '', body = 'JSON.stringify({ text })' } = {}) {
    const { sink, site, browser } = world;
    const origin = site.originAt(`${name}.test`);
    site.route(
      `/${name}`,
      `${HEAD}<textarea></textarea><script>
        const api = '${sink.url('api', '/api')}';
        Promise.resolve(${atLoad}).then(() => { document.title = 'ready' });
        onkeydown = ({ key, target }) => {
          if (key !== 'Enter') return;
          const text = target.value.trim();
          target.value = '';
          Promise.resolve(${first}).then(() => fetch(api + '/chat', { method: 'POST', body: ${body} })).then(() => { document.title = 'sent' }, () => { document.title = 'failed' });
        }</script>`,
    );
    const tab = await browser.open(`${origin}/${name}`);
    await tab.waitFor(() => document.title === 'ready');
    const { dependencies } = await browser.sluice.call(surveyTab, { tabId: await browser.sluice.tabId(tab) });
    await browser.sluice.protect(origin, { dependencies });
    await tab.reload();
    return tab;
  }

  async function send(tab: Tab, text: string) {
    await tab.type('textarea', text);
    await tab.press('Enter');
  }

  it('is asked about once, plainly, and the message goes on', async () => {
    const { sink, browser } = world;
    const tab = await openChat('reads', {
      atLoad: `fetch(api + '/conversations/42').then((reply) => reply.blob())`,
    });
    await send(tab, MESSAGE);
    const approval = await browser.waitForTab('approval.html');
    await approval.waitFor(() => /Is api\.test:\d+ this chat's own server\?/.test(document.body.textContent));
    expect([sink.urls('/chat'), (await browser.sluice.overview(tab)).tab.stopped]).toEqual([[], []]);
    await approval.click({ text: 'Always allow' });
    await tab.waitFor(() => document.title === 'sent');
    await send(tab, 'And Quillon again');
    await sink.waitFor('again');
    expect([sink.urls('/chat').length, await browser.sluice.waiting()]).toEqual([2, []]);

    await browser.sluice.call(undoAnswer, { undoId: (await browser.sluice.overview()).recent[0].undoId });
    await send(tab, 'After the undo');
    expect((await browser.sluice.waitForItem('/chat')).server).toBe(sink.url('api', ''));
    expect(sink.urls('/chat')).toHaveLength(2);
  });

  shared('is asked about when nothing was loaded, and after a no the message is a leak', async () => {
    const tab = await openChat('silent');
    await send(tab, MESSAGE);
    expect(await world.browser.sluice.waitForItem('/chat')).toMatchObject({
      verdict: 'ask',
      server: world.sink.url('api', ''),
    });
    await world.allow('/chat', 'block');
    await tab.waitFor(() => document.title === 'failed');
    await send(tab, MESSAGE);
    const item = await world.browser.sluice.waitForItem('/chat');
    expect([item.verdict, item.server]).toEqual(['block', undefined]);
    await until(async () => /api\.test.*your message/.test(await noticeText(tab)), 'the notice');
    expect(await world.arrived('api', tab)).toEqual([]);
  });

  shared('is asked about once when the first call holds no typed text', async () => {
    const { sink, browser } = world;
    const tab = await openChat('opens', { first: `fetch(api + '/threads', { method: 'POST', body: '{}' })` });
    await send(tab, MESSAGE);
    expect((await browser.sluice.waitForItem('/threads')).server).toBe(sink.url('api', ''));
    await world.allow('/threads', 'always');
    await tab.waitFor(() => document.title === 'sent');
    expect([sink.urls('/chat').length, await browser.sluice.waiting()]).toEqual([1, []]);
  });

  shared('is not asked about for a message in disguise', async () => {
    const tab = await openChat('hides', { body: 'btoa(text)' });
    await send(tab, MESSAGE);
    const item = await world.browser.sluice.waitForItem('/chat');
    expect([item.verdict, item.server]).toEqual(['block', undefined]);
    expect(await world.arrived('api', tab)).toEqual([]);
  });

  it('holds an EventSource, which then gets named events and reconnects', async () => {
    world.sink.route('/events', ({ headers }) => ({
      headers: { 'content-type': 'text/event-stream' },
      body: `retry: 20\nid: 7\nevent: tick\ndata: after ${headers['last-event-id']}\n\n`,
    }));
    const tab =
      await world.chat(`<script>const source = new EventSource('${world.sink.url('live', '/events')}');
      source.addEventListener('tick', ({ data }) => { if (data === 'after 7') { source.close(); document.title = source instanceof EventSource } })</script>`);
    await world.browser.waitForTab('approval.html');
    expect(await world.arrived('live', tab)).toEqual([]);
    await world.allow('/events', 'always');
    await tab.waitFor(() => document.title === 'true');
  });
});
