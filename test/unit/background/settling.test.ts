import { describe, expect, it } from 'vitest';
import { TOKEN } from '../engine/trying';
import { FakeExtension } from './support/fake-extension';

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
  it('load together once they have settled, once each, and are logged', async () => {
    const { sluice, add } = await chat([found(PHOTOS), written(PHOTOS)]);
    await add(...PHOTOS);
    expect([sluice.sent, logged(sluice)]).toEqual([[], []]);
    await sluice.settle();
    expect(sluice.sent).toEqual(PHOTOS);
    expect(logged(sluice)).toHaveLength(PHOTOS.length);
  });

  it('are paid for from the budget', async () => {
    const urls = Array.from({ length: 45 }, (_, at) => `https://found.test/photos/picture${at}x.png`);
    const { sluice, add } = await chat([found(urls), written(urls)]);
    await add(...urls);
    await sluice.settle();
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
});

describe('a page that adds the pieces of a message one by one gets none out', () => {
  it.each([
    ['file names', letters('merger')],
    ['folders', letters('merger', (letter) => `${letter}/picture.png`).filter((_, at) => at < 4)],
    ['parts of names', letters('plank', (letter) => `letter-${letter}.png`)],
    ['escaped letters', letters('plank', (letter) => `%${letter.charCodeAt(0).toString(16)}.png`)],
    ['parameters', letters('plank', (letter) => `picture.png?letter=${letter}`)],
    ['host names', [...'plank'].map((letter) => `https://${letter}.found.test/picture.png`)],
  ])('with sourced %s, after a result that has loaded', async (_name, urls) => {
    const decoy = 'https://other.test/photos/harbour.png';
    const { sluice, add } = await chat([found([decoy, ...urls]), written([decoy, ...urls])]);
    await add(decoy);
    await sluice.settle();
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
