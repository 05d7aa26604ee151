import { expect, it } from 'vitest';
import { CHAT, FakeExtension } from './support/fake-extension';

const NOTE = 'Layoffs in the Rotterdam office start on the ninth, forty people in total';
/** The first two share an id, so each seems to quote the other. */
const PICTURES = [
  'https://a.test/otter.png?id=Zq81xT',
  'https://thumbs.test/otter.png?id=Zq81xT',
  'https://b.test/th/id/OIP.k7Vx2mQ9pLr4Tn8bWc3yHdF6sJ1gZe5u?w=474&h=316&rs=1&pid=ImgDetMain',
];
const QUOTE = `https://c.test/p.png?d=${encodeURIComponent(NOTE)}`;

/** A chat in which an undeclared tool has returned these pictures, and the answer shows them. */
async function show(urls: string[]) {
  const sluice = await FakeExtension.install();
  const page = sluice.open();
  await page.report(
    { type: 'open', thread: 't1' },
    { type: 'followed' },
    { type: 'private', text: NOTE, origin: 'notes.md' },
    { type: 'unknown-tool', id: 'c', tool: 'lookup', listed: urls, quoted: [] },
    { type: 'private', text: urls.join('\n'), origin: 'the output of lookup' },
  );
  for (const url of urls) await page.show(url);
  const declare = async (kind: string) => {
    await sluice.call('declare-tool', { origin: new URL(CHAT).origin, tool: 'lookup', kind });
    await sluice.settle();
  };
  const items = () => sluice.items.map(({ verdict, foundBy }) => [verdict, foundBy]);
  return { sluice, page, declare, items };
}

it('pictures that seem to quote the tool which found them wait, and go once it is a search', async () => {
  const { sluice, declare, items } = await show(PICTURES);
  expect([items(), sluice.sent]).toEqual([PICTURES.map(() => ['ask', 'lookup']), []]);
  await declare('search');
  expect([items(), sluice.sent.length]).toEqual([[], 3]);
});

it('the answer still holds when the page has sent the conversation again', async () => {
  const { sluice, page, declare, items } = await show(PICTURES);
  await declare('search');
  await page.send({ type: 'model', text: 'More' });
  await sluice.crash();
  sluice.sent.length = 0;
  await page.show(...PICTURES);
  expect([items(), sluice.sent]).toEqual([[], PICTURES]);
});

it('they are blocked once it is private', async () => {
  const { sluice, declare, items } = await show(PICTURES.slice(0, 2));
  await declare('private');
  expect([items(), sluice.sent]).toEqual([Array(2).fill(['block', undefined]), []]);
});

it('one that also quotes a file is blocked, with no question', async () => {
  expect((await show([QUOTE])).items()).toEqual([['block', undefined]]);
});
