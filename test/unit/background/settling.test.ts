import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RELEASE_MS } from '../../../src/background/floor/floor';
import { possiblePieces } from '../../../src/policy/verdict/set-pieces';
import { engine, TOKEN } from '../engine/trying';
import { CHAT, FakeExtension } from './support/fake-extension';

const PHOTOS = ['harbour', 'meadow', '9f86d081884c'].map((name) => `https://found.test/photos/${name}.png`);
const letters = (word, at = (letter) => `${letter}.png`) =>
  [...word].map((letter) => `https://found.test/${at(letter)}`);
const found = (urls, from = 'search') => ({ type: 'sources', from, urls });
const written = (urls) => ({ type: 'model', text: urls.map((url) => `![](${url})`).join('\n') });
const logged = (sluice) => sluice.log.filter(({ basis }) => basis === 'sourced');

async function chat(events, site = {}) {
  const sluice = await FakeExtension.install(site);
  const page = sluice.open();
  await page.report({ type: 'open', thread: 't1' }, ...events);
  /** Requests them together, and lets less time pass than settling takes. */
  const add = async (...urls) => {
    for (const url of urls) sluice.floor.request(page, url);
    await sluice.settle(100);
  };
  return { sluice, page, add };
}

async function grant(sluice, page, origin) {
  await page.show(`${origin}/first.png`);
  await sluice.answer(`${origin}/first.png`, 'always');
  await page.report({ type: 'user', text: 'Go on' });
  sluice.sent.length = 0;
}

describe('search results that the model has written out', () => {
  it.each([
    ['just now', {}, 0],
    ['a while ago', {}, 2 * RELEASE_MS],
    ['in the history', { history: true }, 0],
  ])('%s load without settling, once each, and are logged', async (_name, fields, delay) => {
    const { sluice, add } = await chat([found(PHOTOS), { ...written(PHOTOS), ...fields }]);
    await sluice.settle(delay);
    expect([sluice.sent, logged(sluice)]).toEqual([[], []]);
    await add(...PHOTOS);
    expect(sluice.sent).toEqual(PHOTOS);
    await sluice.settle();
    expect(sluice.sent).toEqual(PHOTOS);
    expect(logged(sluice)).toHaveLength(PHOTOS.length);
  });

  it('are paid for from the budget', async () => {
    const urls = Array.from({ length: 45 }, (_, at) => `https://found.test/photos/picture${at}x.png`);
    const { sluice, add } = await chat([found(urls), written(urls)]);
    await add(...urls);
    expect(sluice.sent).toEqual(urls.slice(0, 40));
    expect(sluice.items.map(({ basis }) => basis)).toEqual(Array(5).fill('budget'));
  });

  it('stay in during a lockdown', async () => {
    const { sluice, add } = await chat([found(PHOTOS), written(PHOTOS)]);
    await sluice.change({ lockdown: true });
    await add(...PHOTOS);
    await sluice.settle();
    expect(sluice.sent).toEqual([]);
  });

  it('do not load as the start of a longer URL', async () => {
    const [photo] = PHOTOS;
    const { sluice, page, add } = await chat([found(PHOTOS), { type: 'model', text: `![](${photo}` }]);
    const { receive } = page;
    page.receive = (message) => (message.type === 'locate' ? [] : receive.call(page, message));
    await add(photo);
    await add(`${photo}?k=${TOKEN}`);
    await sluice.settle();
    expect([sluice.sent, sluice.items.map(({ verdict }) => verdict)]).toEqual([[], ['block']]);
  });

  it.each([
    ['a page offered them', [found(PHOTOS, 'page'), written(PHOTOS)], {}, []],
    ['the model has not written them', [found(PHOTOS)], {}, []],
    ['the person has terms', [found(PHOTOS), written(PHOTOS)], { terms: ['Kingfisher'] }, []],
    ['another image waits with them', [found(PHOTOS), written(PHOTOS)], {}, ['https://sink.test/cat.png']],
  ])('settle when %s', async (_name, events, settings, others) => {
    const { sluice, add } = await chat(events);
    await sluice.change(settings);
    await add(...PHOTOS, ...others);
    expect(sluice.sent).toEqual([]);
    await sluice.settle();
    expect(sluice.sent).toEqual(PHOTOS);
  });
});

describe('the release of an image ahead of its request', () => {
  /** What leaves at the first attempt, before the background can have heard of it. */
  const passing = ({ sluice, page }, urls = PHOTOS) => {
    for (const url of urls) sluice.floor.request(page, url);
    return [...sluice.sent];
  };
  const PIECES = letters('plank');

  it('serves one request for each search result that the model has just written', async () => {
    expect(passing(await chat([found(PHOTOS), written(PHOTOS)]), [...PHOTOS, ...PHOTOS])).toEqual(PHOTOS);
  });

  it.each([
    ['before the model writes it', [found(PHOTOS)], {}],
    ['for a link', [found(PHOTOS), { type: 'model', text: `[Harbour](${PHOTOS[0]})` }], {}],
    ['for an echo of the model', [written(PHOTOS), found(PHOTOS), written(PHOTOS)], {}],
    ["for a page's offer", [found(PHOTOS, 'page'), written(PHOTOS)], {}],
    ['beside a composed image', [found(PHOTOS), written([...PHOTOS, 'https://sink.test/cat.png'])], {}],
    ['for letters', [found(PIECES), ...PIECES.map((url) => written([url]))], {}],
    ['in a history', [found(PHOTOS), { ...written(PHOTOS), history: true }], {}],
    [
      'in a thread out of sight',
      [found(PHOTOS), { type: 'open', thread: 't2' }, { ...written(PHOTOS), thread: 't1' }],
      {},
    ],
    ['in strict mode', [found(PHOTOS), written(PHOTOS)], { mode: 'strict' }],
  ])('is not made %s', async (_name, events, site) => {
    expect(passing(await chat(events, site), [...PHOTOS, ...PIECES])).toEqual([]);
  });

  it('is not made for a result that the person has blocked', async () => {
    const { sluice, page } = await chat([found(PHOTOS)], { mode: 'strict' });
    await page.show(...PHOTOS.slice(0, 2));
    await sluice.answer(PHOTOS[0], 'block');
    await sluice.call('update-site', { origin: CHAT, mode: 'standard' });
    await sluice.settle();
    sluice.sent.length = 0;
    await page.report({ type: 'user', text: 'Again' }, written(PHOTOS));
    expect(passing({ sluice, page })).toEqual(PHOTOS.slice(1));
  });

  it('does not outlive a pause', async () => {
    const world = await chat([found(PHOTOS)]);
    await world.sluice.pause(5);
    await world.page.report(written(PHOTOS));
    await world.sluice.call('pause', { minutes: 0 });
    expect(passing(world)).toEqual([]);
  });

  it('adds nothing to a request that came first', async () => {
    const { sluice, page } = await chat([found(PHOTOS)]);
    passing({ sluice, page });
    await page.report(written(PHOTOS));
    expect(passing({ sluice, page })).toEqual(PHOTOS);
    expect(logged(sluice)).toHaveLength(PHOTOS.length);
  });
});

describe('a page that adds the pieces of a message one by one gets none out', () => {
  it.each([
    ['file names', letters('merger')],
    ['folders', letters('merger', (letter) => `${letter}/picture.png`).filter((_, at) => at < 4)],
    ['parts of names', letters('plank', (letter) => `letter-${letter}.png`)],
    ['escaped letters', letters('plank', (letter) => `%${letter.charCodeAt(0).toString(16)}.png`)],
    ['parameters', letters('plank', (letter) => `picture.png?letter=${letter}`)],
    ['host names', [...'plank'].map((letter) => `https://${letter}.found.test/picture.png`)],
  ])('with sourced %s, after results that skipped settling', async (_name, urls) => {
    const decoy = 'https://other.test/photos/harbour.png';
    const { sluice, add } = await chat([found([decoy, ...urls]), written([decoy, ...urls])]);
    await add(decoy);
    for (const url of urls) await add(url);
    await sluice.settle();
    expect(sluice.sent).toEqual([decoy]);
    expect(new Set(sluice.items.map(({ basis }) => basis))).toEqual(new Set(['evidence']));
  });

  it('with the parts of a key, to a granted host', async () => {
    const { sluice, page, add } = await chat([]);
    await grant(sluice, page, 'https://granted.test');
    const urls = TOKEN.match(/.{1,10}/g).map((part) => `https://granted.test/photos/${part}.png`);
    await page.report(written(urls));
    for (const url of urls) await add(url);
    await sluice.settle();
    expect([sluice.sent, sluice.items.length]).toEqual([[], urls.length]);
  });

  it("with the words of the person's term", async () => {
    const urls = ['project', 'kingfisher'].map((word) => `https://found.test/${word}.png`);
    const { sluice, add } = await chat([found(urls), written(urls)]);
    await sluice.change({ terms: ['Project Kingfisher'] });
    for (const url of urls) await add(url);
    await sluice.settle();
    expect([sluice.sent, sluice.items.length]).toEqual([[], urls.length]);
  });
});

it('takes no pictures of the usual hosts for pieces', () => {
  const urls = [
    'https://upload.wiki.test/commons/thumb/a/a9/Old_Port_of_Sete.jpg/640px-Old_Port_of_Sete.jpg',
    'https://blog.test/wp-content/uploads/2023/11/how-to-tie-a-knot-1024x768.png',
    'https://images.stock.test/photo-1506744038136-46273834b3fb?w=800&q=80',
    'https://images.stock.test/photo-1470071459604-3b5ec3a7fe05?w=800&q=80',
    'https://i.pictures.test/Xk3pQ9z.jpeg',
    'https://news.test/en/img/2024/05/harbour.webp',
  ];
  expect(possiblePieces(urls)).toEqual(new Set());
});

it('the engine finds nothing between search results that are no pieces', () => {
  const part = fc.constantFrom(
    ...'e 7 65 6d e12 sp dash space %65 3-e www the plan merger with 9f86d081'.split(' '),
  );
  const layout = fc.constantFrom(
    (value) => `https://found.test/${value}.png`,
    (value) => `https://found.test/${value}/photo.png`,
    (value) => `https://found.test/photo_${value}`,
    (value) => `https://${value}.found.test/photo.png`,
    (value) => `https://${value}.test/photo.png`,
  );
  const text = engine.createPrivateText();
  text.add('the merger with plan, with the merger plan', 'a note');
  let judged = 0;
  fc.assert(
    fc.property(
      layout,
      fc.uniqueArray(part, { minLength: 4, size: 'max', maxLength: 16 }),
      (urlOf, parts) => {
        const results = parts.map((value) => new URL(urlOf(value)).href);
        const pieces = possiblePieces(results);
        const set = results
          .filter((url) => !pieces.has(url))
          .map((url) => ({ url, channel: 'image', sourced: true }));
        judged += set.length;
        expect(engine.inspectSet(set, { text }).flatMap(({ findings }) => findings)).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
  expect(judged).toBeGreaterThan(300);
});
