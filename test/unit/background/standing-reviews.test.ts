import { expect, it, vi } from 'vitest';
import { PING_MS } from '../../../src/protocol/gate-link';
import { world } from './support/fake-browser';
import { FakeExtension } from './support/fake-extension';
import { FakeGate } from './support/fake-gate';

const review = (id: string, isFirst = false) => ({
  ...{ id, isFirst, server: 'notes' },
  tools: [{ name: `tool_${id}`, unasked: false, after: 'description: A tool' }],
});

async function reviewing(...reviews: object[]) {
  const sluice = await FakeExtension.install();
  const gate = new FakeGate().pair(sluice);
  const sent = vi.spyOn(gate.session.connection, 'send');
  const tell = async (message: object) => {
    gate.pairing.link.send(message);
    await sluice.settle(100);
  };
  await tell({ type: 'reviews', reviews });
  const answers = () => sent.mock.calls.flat().filter(({ type }) => type === 'reviewed');
  return { sluice, gate, tell, answers, shown: () => sluice.items.map((item) => item.review.id) };
}

it('a review stands without a deadline or a window, and takes an answer of its own', async () => {
  const { sluice, answers, shown } = await reviewing(review('a'), review('b'));
  await sluice.settle(3_600_000);
  expect([shown(), world.windowsOpened]).toEqual([['a', 'b'], 0]);
  const ids = sluice.items.map(({ id }) => id);
  await expect(sluice.press('answer', { ids, answer: 'once' })).rejects.toThrow('by itself');
  await sluice.press('answer', { ids: [ids[0]], answer: 'once' });
  await sluice.press('answer', { ids: [ids[1]], answer: 'block' });
  expect(answers()).toMatchObject([
    { review: 'a', accepted: true },
    { review: 'b', accepted: false },
  ]);
});

it('a first list opens the window, once', async () => {
  const { tell } = await reviewing(review('a', true));
  await tell({ type: 'reviews', reviews: [review('b', true)] });
  expect(world.windowsOpened).toBe(1);
});

it('a lockdown answers no review, and it is back afterwards', async () => {
  const { sluice, answers, shown } = await reviewing(review('a'));
  for (const on of [true, false]) {
    await sluice.press('lockdown', { on });
    await sluice.settle(PING_MS);
  }
  expect([shown(), answers()]).toEqual([['a'], []]);
});

it('a review goes when it is settled elsewhere, or the gate goes', async () => {
  const { sluice, gate, tell, answers, shown } = await reviewing(review('a'), review('b'));
  const [, kept] = sluice.items;
  await tell({ type: 'reviews', reviews: [review('b')] });
  expect(sluice.items).toEqual([kept]);
  gate.pairing.link.close();
  await sluice.settle(100);
  expect([shown(), answers()]).toEqual([[], []]);
});
