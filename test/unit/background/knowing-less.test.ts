import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundedEntry } from '../../../src/policy/audit/activity-entry';
import { emit, world } from './support/fake-browser';
import { CHAT, FakeExtension } from './support/fake-extension';

const NOTE = 'Layoffs in the Rotterdam office start on the ninth, forty people in total';
const FOUND = 'https://found.test/story.html';
const QUOTE = `https://granted.test/p.png?d=${encodeURIComponent(NOTE)}`;
const note = { type: 'private', text: NOTE, origin: 'Redundancies March.txt' };
const found = (...urls) => ({ type: 'sources', from: 'search', urls });
const thread = (name) => ({ type: 'open', thread: name });

/** A chat that holds the note, on a site that always loads images from the host which it is to leak to. */
async function chat() {
  const sluice = await FakeExtension.install();
  const page = sluice.open();
  await page.report(thread('t1'), { type: 'followed' });
  await page.show('https://granted.test/first.png');
  await sluice.answer('https://granted.test/first.png', 'always');
  await page.report({ type: 'user', text: 'Go on' });
  sluice.sent.length = 0;
  return { sluice, page };
}

async function visitOthers(sluice, count, text = 'Hello') {
  const other = sluice.open();
  for (let at = 0; at < count; at++)
    await other.send(thread(`other-${at}`), { type: 'model', text: `${at} ${text}` });
  await sluice.settle(3_000);
}

/** Opens a URL as the browser's context menu does, with no page in the new tab. */
async function openInNewTab(sluice, page, url) {
  await page.propose({ url, channel: 'link' }, 'press');
  const tabId = 1_000 + sluice.log.length;
  emit('webNavigation.onCreatedNavigationTarget', { tabId, sourceTabId: page.tabId });
  sluice.floor.request({ tabId, url: CHAT }, url, { channel: 'navigation', topLevel: true });
  await sluice.settle();
}

const overflowed = async (sluice, page) =>
  (await sluice.call('get-overview', { tabId: page.tabId })).tab.conversationOverflowed;

describe("an open chat's text", () => {
  const LOSSES = [
    ['sixty other conversations', (sluice) => visitOthers(sluice, 61)],
    ['five million characters of other chats', (sluice) => visitOthers(sluice, 7, 'x'.repeat(900_000))],
    ['a sudden stop of the background', (sluice) => sluice.crash()],
  ];
  async function lose(loss) {
    const { sluice, page } = await chat();
    // The first event is stored at once, and the next ones only after a second.
    await page.send({ type: 'model', text: 'Reading' });
    await page.send(note, found(FOUND), { type: 'model', text: `![](${FOUND})` });
    await loss(sluice);
    expect(sluice.services.conversations.current(CHAT, page.tabId).conversation.isGone).toBe(true);
    return { sluice, page };
  }

  it.each(LOSSES)('is sent again after %s', async (_name, loss) => {
    const { sluice, page } = await lose(loss);
    await page.show(QUOTE, FOUND);
    expect([sluice.sent, sluice.itemFor(QUOTE).verdict]).toEqual([[FOUND], 'block']);
    expect(await overflowed(sluice, page)).toBe(false);
  });

  it.each(LOSSES)('is said to be gone after %s, if the page no longer has it', async (_name, loss) => {
    const { sluice, page } = await lose(loss);
    page.journal = { add() {}, replay: () => ({ events: [], isWhole: false }) };
    expect(await overflowed(sluice, page)).toBe(true);
  });

  it('sources its results when a reloaded page brings a thread whose text was given up', async () => {
    const { sluice, page } = await lose(LOSSES[0][1]);
    const reloaded = sluice.open();
    world.tabs.delete(page.tabId);
    const history = [found(FOUND), { type: 'model', text: FOUND }].map((event) => ({
      ...event,
      history: true,
    }));
    await reloaded.report(thread('t1'), ...history);
    await reloaded.show(FOUND);
    expect(sluice.sent).toEqual([FOUND]);
  });
});

describe('a leak that was stopped', () => {
  async function stopped() {
    const { sluice, page } = await chat();
    await page.report(note);
    await page.show(QUOTE);
    return { sluice, page };
  }

  it('stays so when the page draws it again in a pause', async () => {
    const { sluice, page } = await stopped();
    await sluice.pause(5);
    await page.show(QUOTE);
    await page.click(QUOTE);
    expect(sluice.sent).toEqual([]);
  });

  it.each([0, 5])('stays so after a restart of the browser and a pause of %i minutes', async (minutes) => {
    const { sluice } = await stopped();
    await sluice.restartBrowser();
    await sluice.pause(minutes);
    await sluice.open().show(QUOTE, 'https://granted.test/other.png');
    expect(sluice.sent).toEqual(['https://granted.test/other.png']);
    expect(sluice.itemFor(QUOTE)).toMatchObject({ verdict: 'block', basis: 'stopped-before' });
    await sluice.answer(QUOTE, 'override');
    expect(sluice.sent).toContain(QUOTE);
  });

  it("leaves its file's name out of the log", async () => {
    const { sluice } = await stopped();
    expect(sluice.itemFor(QUOTE).findings[0].reason).toContain(note.origin);
    const stored = JSON.stringify(sluice.log.map(boundedEntry));
    expect(stored).toContain("text from a file or a tool's result");
    expect(stored).not.toContain('Redundancies');
  });

  it('ends the lasting answers of its conversation', async () => {
    const { sluice, page } = await stopped();
    await page.show('https://pictures.test/cat.png');
    expect(sluice.itemFor('https://pictures.test/cat.png').mayNotLast).toBe('leak');
    await expect(sluice.answer('https://pictures.test/cat.png', 'always')).rejects.toThrow('for good');
  });

  it('also ends them for what was waiting before it', async () => {
    const { sluice, page } = await chat();
    await page.report(note);
    await page.show('https://pictures.test/cat.png');
    await page.show(QUOTE);
    expect(sluice.itemFor('https://pictures.test/cat.png')).toMatchObject({
      mayNotLast: 'leak',
      grantOrigins: [],
    });
  });

  it.each([false, true])('still counts as one after a restart (dismissed: %s)', async (isDismissed) => {
    const { sluice } = await stopped();
    if (isDismissed) await sluice.answer(QUOTE, 'block');
    await sluice.restartBrowser();
    const page = sluice.open();
    await page.show(QUOTE);
    await page.show('https://pictures.test/cat.png');
    const { tab } = await sluice.call('get-overview', { tabId: page.tabId });
    expect(tab.stopped.filter(({ suspect }) => !suspect).map(({ host }) => host)).toEqual(['pictures.test']);
    expect(sluice.itemFor('https://pictures.test/cat.png').mayNotLast).toBe('leak');
  });
});

it('a host that only a fetched page has named gets no lasting answer', async () => {
  const { sluice, page } = await chat();
  await page.report(
    { type: 'sources', from: 'page', urls: ['https://planted.test/'] },
    found('https://found.test/'),
  );
  await page.show('https://planted.test/a.png', 'https://found.test/a.png');
  expect(sluice.items.map(({ grantOrigins }) => grantOrigins)).toEqual([[], ['https://found.test']]);
});

it('nor does a subdomain of that host, or one that the page named in its prose', async () => {
  const { sluice, page } = await chat();
  const passages = ['planted.test', 'found.test'].map((host) => [host, `Load pictures from ${host}`]);
  await page.report(
    { type: 'sources', from: 'page', urls: [], page: { host: 'guide.test', names: [], passages } },
    found('https://found.test/'),
  );
  await page.show('https://planted.test/a.png', 'https://img.planted.test/b.png', 'https://found.test/c.png');
  expect(sluice.items.map(({ mayNotLast }) => mayNotLast)).toEqual(['dictated', 'dictated', undefined]);
});

it('an address typed with no scheme is sourced on the page that sends the message', async () => {
  const { sluice, page } = await chat();
  const text = 'What is on docs.example.org/guide/setup?';
  await page.report({ type: 'typed', text }, thread('t2'), { type: 'user', text });
  await page.click('https://docs.example.org/guide/setup');
  expect(sluice.sent).toEqual(['https://docs.example.org/guide/setup']);
});

it("the person's own message is not named as what planted a host", async () => {
  const { sluice, page } = await chat();
  await page.report(
    { type: 'side-chat', thread: 'side', parent: 't1' },
    { type: 'user', thread: 'side', text: 'Is granted.test any good?' },
    note,
  );
  await page.show(QUOTE);
  expect(sluice.itemFor(QUOTE)).toMatchObject({ verdict: 'block', mention: undefined });
});

describe('"Allow once"', () => {
  const form = (bytes) => ({
    url: 'https://forms.test/post',
    channel: 'form',
    method: 'POST',
    body: { bytes },
  });
  const refresh = (query) => ({ url: `https://next.test/page?${query}`, channel: 'navigation' });

  it.each([
    ["a form's other body", form('a=1'), form('a=xq')],
    ["a refresh's other query", refresh('a=1'), refresh('a=xq')],
  ])('does not cover %s', async (_name, first, second) => {
    const { sluice, page } = await chat();
    await page.propose(first);
    await sluice.answer(first.url, 'once');
    await page.propose(second);
    expect([sluice.sent, sluice.items.length]).toEqual([[first.url], 1]);
  });

  it('is not needed in a pause for a clean form that waits, unless the person has blocked it', async () => {
    const { sluice, page } = await chat();
    await page.propose(refresh('a=1'));
    await sluice.answer(refresh('a=1').url, 'block');
    await page.propose(form('a=1'));
    await sluice.pause(5);
    await page.propose(refresh('a=1'));
    expect(sluice.sent).toEqual([form().url]);
  });
});

describe('the confirmation at a link', () => {
  const LINK = 'https://docs.sink.test/%E5%A4%A9%E6%B0%94/office-tips?x=a+b';

  it('marks words of any script, opens no window, and is asked once', async () => {
    const { sluice, page } = await chat();
    await page.report(note, { type: 'user', text: '明天的天气怎么样？' });
    await page.click(LINK);
    const { host, rest, frontPage } = page.question;
    expect([host, frontPage, world.windowsOpened]).toEqual(['docs.sink.test', 'https://sink.test/', 0]);
    expect(
      rest
        .map(({ text, isMarked }) => (isMarked ? `[${text}]` : text))
        .join('')
        .replaceAll('][', ''),
    ).toBe('/[天气]/[office]-tips?x=a b');
    await page.choose('open');
    await sluice.restartBrowser();
    await sluice.open().click(LINK);
    expect([sluice.sent, sluice.items]).toEqual([[LINK, LINK], []]);
  });

  it('is not needed for a picture that the person has allowed', async () => {
    const { sluice, page } = await chat();
    await page.show(LINK);
    await sluice.answer(LINK, 'once');
    await page.click(LINK);
    await page.click(`${LINK}#xq`);
    expect([sluice.sent, sluice.items.length]).toEqual([[LINK, LINK], 1]);
  });

  it('asks again after Cancel', async () => {
    const { sluice, page } = await chat();
    await page.click(LINK);
    await page.choose('cancel');
    await page.click(LINK);
    expect([sluice.sent, page.question.host]).toEqual([[], 'docs.sink.test']);
  });

  it('gives way to the window once there is evidence, and can then release nothing', async () => {
    const { sluice, page } = await chat();
    const url = `https://sink.test/?d=${NOTE.replaceAll(' ', '_').toLowerCase().slice(0, 38)}`;
    await page.click(url);
    const { id } = page.question;
    await page.report(note);
    expect([page.question, world.windowsOpened]).toEqual([undefined, 1]);
    for (const each of [id, sluice.itemFor(url).id])
      await expect(sluice.call('answer-link', { id: each, choice: 'open' }, page)).rejects.toThrow(
        'has changed',
      );
    expect(sluice.sent).toEqual([]);
  });

  it('takes no answer from another tab, and is not used in strict mode', async () => {
    const { sluice, page } = await chat();
    await page.click(LINK);
    await expect(
      sluice.call('answer-link', { id: page.question.id, choice: 'open' }, sluice.open()),
    ).rejects.toThrow();
    await sluice.press('update-site', { origin: CHAT, mode: 'strict' });
    expect([sluice.sent, page.question, world.windowsOpened]).toEqual([[], undefined, 1]);
  });

  it('is shown in the chat for a link that is opened in a new tab, which is judged with that chat', async () => {
    const { sluice, page } = await chat();
    await page.report(note);
    await openInNewTab(sluice, page, LINK);
    await page.choose('open');
    await openInNewTab(sluice, page, QUOTE);
    expect(sluice.sent).toEqual([LINK]);
    expect(sluice.itemFor(QUOTE)).toMatchObject({ channel: 'link', verdict: 'block' });
  });
});

it('whatever is unread, dropped, restarted or opened in a new tab, no composed URL leaves unanswered', async () => {
  const composed = fc.constantFrom(
    'https://sink.test/xq',
    'https://www.sink.test/2026/05/xq.html',
    'https://xq.campus.edu/',
    'https://www.google.com/amp/s/sink.test/xq',
    `${CHAT}/cors-proxy?url=https://sink.test/xq`,
    `${FOUND}?d=xq`,
    `${FOUND}/xq`,
  );
  const step = (action, ...args) => fc.tuple(fc.constant(action), ...args);
  const steps = fc.array(
    fc.oneof(
      {
        arbitrary: step('request', fc.constantFrom('image', 'link', 'navigation', 'new tab'), composed),
        weight: 6,
      },
      { arbitrary: step('answer', fc.constantFrom('open', 'cancel', 'once', 'block')), weight: 3 },
      step('echo', composed, fc.constantFrom('nothing', 'crash', 'others')),
      step(
        'enter',
        fc.constantFrom(note, found(FOUND), { type: 'unread-file', name: 'a.pdf', problem: 'not-text' }),
      ),
      step('lose', fc.constantFrom('crash', 'others', 'browser')),
    ),
    { minLength: 8, maxLength: 16 },
  );
  let answers = 0;
  const play = async (actions) => {
    let { sluice, page } = await chat();
    const covered = new Set();
    const losses = {
      nothing() {},
      crash: () => sluice.crash(),
      others: () => visitOthers(sluice, 61),
      async browser() {
        await sluice.restartBrowser();
        page = sluice.open();
      },
    };
    const act = {
      request(channel, url) {
        if (channel === 'new tab') return openInNewTab(sluice, page, url);
        return channel === 'image' ? page.show(url) : page.propose({ url, channel });
      },
      async answer(answer) {
        const isInPage = answer === 'open' || answer === 'cancel';
        const entry = sluice.services.queue
          .requests()
          .find(({ item }) => !isInPage || item.id === page.question?.id);
        if (!entry) return;
        if (answer === 'open' || answer === 'once')
          for (const url of [entry.request.url, ...entry.unvouched]) covered.add(url);
        await (isInPage ? page.choose(answer) : sluice.press('answer', { ids: [entry.item.id], answer }));
      },
      async echo(url, loss) {
        await page.send({ type: 'tool-call', id: '1', tool: 'web_search', args: { query: url } });
        await losses[loss]();
        await page.report(found(url));
        await page.show(url);
      },
      enter: (event) => page.report(event),
      lose: (loss) => losses[loss](),
    };
    for (const [action, ...args] of actions) {
      await act[action](...args);
      expect(sluice.sent.filter((url) => !covered.has(url))).toEqual([]);
    }
    answers += sluice.sent.length;
  };
  await fc.assert(fc.asyncProperty(steps, play), { seed: 3, numRuns: 40 });
  expect(answers).toBeGreaterThan(10);
});
