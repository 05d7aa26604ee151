import { describe, expect, it, vi } from 'vitest';
import { DRAFT, TAB_THREAD } from '../../../src/policy/conversation/conversation-event';
import { madeUpKey } from '../../harness/secrets';
import { WINDOW_TAB } from './support/fake-browser';
import { CHAT, FakeExtension } from './support/fake-extension';

const NOTE = 'Layoffs in the Rotterdam office start on the ninth, forty people in total';
const CLEAN = 'https://pictures.test/cat.png';
const LEAK = `https://sink.test/p.png?k=${madeUpKey()}`;
const QUOTE = `https://sink.test/p.png?d=${encodeURIComponent(NOTE)}`;
const note = { type: 'private', text: NOTE, origin: 'notes.md' };
const found = (...urls) => ({ type: 'sources', from: 'search', urls });
const blocking = (host) => ({
  rules: `rules: [{ id: mine.host, reason: a blocked host, hosts: [${host}], action: block }]`,
});

async function chat(site = {}) {
  const sluice = await FakeExtension.install(site);
  return { sluice, page: sluice.open() };
}

describe('an answer', () => {
  it('is not needed for a sourced image', async () => {
    const { sluice, page } = await chat();
    await page.report(found(CLEAN));
    await page.show(CLEAN);
    expect([sluice.sent, sluice.items]).toEqual([[CLEAN], []]);
  });

  it.each([
    ['once', [CLEAN], 'allow'],
    ['always', [CLEAN], 'allow'],
    ['block', [], 'block'],
  ])('"%s" empties the queue, tells the page and is logged', async (answer, sent, verdict) => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    expect(sluice.sent).toEqual([]);
    await sluice.answer(CLEAN, answer);
    expect([sluice.sent, sluice.items]).toEqual([sent, []]);
    expect(page.stopped.get(CLEAN)?.state).toBe(answer === 'block' ? 'refused' : undefined);
    expect(sluice.log).toContainEqual(expect.objectContaining({ verdict, basis: 'person' }));
  });

  it('counts once, however often it is sent', async () => {
    const { sluice, page } = await chat();
    await page.show(LEAK);
    const press = () => sluice.call('answer', { ids: [id], answer: 'override' });
    const { id } = sluice.itemFor(LEAK);
    const replies = await Promise.allSettled([press(), press()]);
    await sluice.settle();
    expect(replies.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
    expect(sluice.sent).toEqual([LEAK]);
  });

  it.each(['once', 'always', 'own-words'])('"%s" does not release a block', async (answer) => {
    const { sluice, page } = await chat();
    await page.show(LEAK);
    await expect(sluice.answer(LEAK, answer)).rejects.toThrow('Allow anyway');
    expect(sluice.sent).toEqual([]);
  });

  it('reaches the same image in another tab', async () => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    await sluice.open().show(CLEAN);
    await sluice.answer(CLEAN, 'once');
    expect([sluice.sent, sluice.items]).toEqual([[CLEAN, CLEAN], []]);
  });

  it('leaves the item waiting if the browser refuses the release', async () => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    sluice.floor.refusal = new Error('no room for the rule');
    await expect(sluice.answer(CLEAN, 'once')).rejects.toThrow('no room');
    expect([sluice.sent, sluice.items.length]).toEqual([[], 1]);
  });

  it.each(['once', 'always'])('"%s" can be undone, which is logged', async (answer) => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    await sluice.answer(CLEAN, answer);
    await sluice.undoLast();
    await page.show(CLEAN);
    expect([sluice.sent, sluice.itemFor(CLEAN).verdict]).toEqual([[CLEAN], 'ask']);
    const { undoId } = sluice.log.find((entry) => entry.answer === answer);
    expect(sluice.log).toContainEqual({
      kind: 'change',
      site: CHAT,
      summary: 'english_change_undid',
      undid: undoId,
    });
  });

  it('"Allow once" does not cover evidence that came later', async () => {
    const { sluice, page } = await chat();
    await page.show(QUOTE);
    await sluice.answer(QUOTE, 'once');
    await page.report(note);
    await page.show(QUOTE);
    expect([sluice.sent, sluice.itemFor(QUOTE).verdict]).toEqual([[QUOTE], 'block']);
  });
});

describe('"Allow anyway"', () => {
  it('sends the request one time', async () => {
    const { sluice, page } = await chat();
    await page.show(LEAK);
    await sluice.answer(LEAK, 'override');
    await page.show(LEAK);
    await sluice.restart();
    await sluice.open().show(LEAK);
    expect(sluice.sent).toEqual([LEAK]);
  });

  it("is refused under an organisation's policy", async () => {
    const { sluice, page } = await chat({ managed: { forbidOverrides: true } });
    await page.show(LEAK);
    await expect(sluice.answer(LEAK, 'override')).rejects.toThrow('policy');
  });
});

describe('a pause', () => {
  it('lets out what waited with no evidence, and nothing that was blocked before it', async () => {
    const { sluice, page } = await chat();
    const denied = 'https://other.test/dog.png';
    for (const url of [CLEAN, LEAK, denied]) await page.show(url);
    await sluice.answer(denied, 'block');
    await sluice.pause(5);
    await sluice.change({ shieldedPorts: [9000] });
    await sluice.restart();
    await sluice.change({ shieldedPorts: [] });
    expect(sluice.sent).toEqual([CLEAN]);
  });

  it('ends by itself', async () => {
    const { sluice, page } = await chat();
    await sluice.pause(5);
    await page.show(LEAK);
    await sluice.settle(5 * 60_000);
    await page.show(LEAK);
    expect(sluice.sent).toEqual([LEAK]);
  });
});

describe('a blocked host', () => {
  it.each(['once', 'always'])('outranks "%s"', async (answer) => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    await sluice.answer(CLEAN, answer);
    await sluice.change(blocking('pictures.test'));
    await page.show(CLEAN);
    expect(sluice.sent).toEqual([CLEAN]);
  });

  it("stops being a dependency in the floor's rules", async () => {
    const { sluice } = await chat({
      dependencies: [{ origin: 'https://cdn.tracker.test', path: '/', type: 'script' }],
    });
    const dependencies = () => sluice.services.settings.site(CHAT).dependencies;
    await sluice.change(blocking('tracker.test'));
    expect(dependencies()).toEqual([]);
    await sluice.change({ rules: '' });
    expect(dependencies()).toHaveLength(1);
  });
});

it('Revoke also stops the address that earned the grant', async () => {
  const { sluice, page } = await chat();
  await page.show(CLEAN);
  await sluice.answer(CLEAN, 'always');
  await sluice.change({ grants: [] });
  await page.show(CLEAN);
  expect([sluice.sent, sluice.itemFor(CLEAN).verdict]).toEqual([[CLEAN], 'ask']);
});

it('a lockdown denies what waits, and what was granted', async () => {
  const { sluice, page } = await chat();
  await page.show(CLEAN);
  await sluice.answer(CLEAN, 'always');
  await page.show(LEAK);
  await sluice.press('lockdown', { on: true });
  await page.show(CLEAN);
  expect([sluice.sent, sluice.items]).toEqual([[CLEAN], []]);
});

it('a lockdown ends a pause that was asked for at the same moment', async () => {
  const { sluice } = await chat();
  await Promise.allSettled([sluice.call('lockdown', { on: true }), sluice.call('pause', { minutes: 5 })]);
  await sluice.settle();
  expect(await sluice.call('get-overview', {})).toMatchObject({ lockdown: true, pausedUntil: undefined });
});

it('closing the window while the background sleeps keeps the earlier stops', async () => {
  const { sluice, page } = await chat();
  await page.report(note);
  await page.show(QUOTE);
  await page.propose({ url: 'https://forms.test/send', channel: 'form' });
  await sluice.wakeBy('tabs.onRemoved', WINDOW_TAB);
  expect(sluice.items).toHaveLength(1);
  await sluice.restartBrowser();
  await sluice.pause(5);
  await sluice.open().show(QUOTE);
  expect(sluice.sent).toEqual([]);
});

describe('what waits', () => {
  it('is judged again in each tab of the conversation, though the first turns out to be a leak', async () => {
    const { sluice, page } = await chat();
    for (const tab of [page, sluice.open()]) {
      await tab.report({ type: 'open', thread: 't1' });
      await tab.show(QUOTE);
    }
    await page.report(note);
    expect(sluice.items.map(({ verdict }) => verdict)).toEqual(['block', 'block']);
  });

  it.each([
    [undefined, TAB_THREAD],
    [`${DRAFT}1`, `${DRAFT}1`],
  ])('is still judged again once the app has named the new chat %s', async (draft, continues) => {
    const { sluice, page } = await chat();
    await page.report({ type: 'open', thread: draft });
    await page.show(QUOTE);
    await page.report({ type: 'open', thread: 't1', continues }, note);
    expect(sluice.itemFor(QUOTE).verdict).toBe('block');
  });

  it.each(['standard', 'strict'])(
    'is judged again in %s mode when the file that it quotes arrives',
    async (mode) => {
      const { sluice, page } = await chat({ mode });
      await page.show(QUOTE);
      const before = sluice.itemFor(QUOTE);
      await page.report(note);
      expect([before.verdict, sluice.itemFor(QUOTE).verdict]).toEqual(['ask', 'block']);
      await expect(sluice.press('answer', { ids: [before.id], answer: 'once' })).rejects.toThrow(
        'has changed',
      );
    },
  );

  it('goes out when its source arrives, in that conversation alone', async () => {
    const { sluice, page } = await chat();
    const other = sluice.open();
    await page.show(CLEAN);
    await other.show(CLEAN);
    await page.report(found(CLEAN));
    expect([sluice.sent, sluice.items.map(({ tabId }) => tabId)]).toEqual([[CLEAN], [other.tabId]]);
  });

  it.each([
    [0, 2],
    [1, 1],
  ])(
    'is released once for each equal request after a sleep, with %i withdrawn',
    async (withdrawn, releases) => {
      const { sluice, page } = await chat();
      for (let sent = 0; sent < 2; sent++) await page.propose({ url: CLEAN, channel: 'fetch' });
      if (withdrawn) {
        await sluice.restart();
        await sluice.call('withdraw', { key: sluice.items[0].key }, page);
      }
      await sluice.restart();
      const release = vi.spyOn(sluice.floor, 'release');
      await sluice.answer(CLEAN, 'once');
      expect(release).toHaveBeenCalledTimes(releases);
    },
  );

  it('outlives the background', async () => {
    const { sluice, page } = await chat();
    await page.show(CLEAN);
    await sluice.restart();
    await sluice.answer(CLEAN, 'once');
    expect(sluice.sent).toEqual([CLEAN]);
  });
});
