import { expect, it } from 'vitest';
import { emit } from './support/fake-browser';
import { FakeExtension } from './support/fake-extension';

it("hears of an app's new address only while something waits, also after a restart", async () => {
  const sluice = await FakeExtension.install();
  const page = sluice.open();
  // One more listens for chats on loopback, with a filter that the fake browser ignores.
  const listeners = () =>
    emit('webNavigation.onHistoryStateUpdated', { tabId: page.tabId, frameId: 0 }).length - 1;
  await sluice.settle();
  expect(listeners()).toBe(0);

  await page.show('https://sink.test/cat.png');
  await sluice.restart();
  await sluice.settle(10_000);
  expect(sluice.items).toHaveLength(1);
  page.receive = () => [];
  expect(listeners()).toBe(1);
  await sluice.settle(3_000);
  expect([sluice.items, listeners()]).toEqual([[], 0]);
});
