import { expect, it, vi } from 'vitest';
import { reconsiderOnNews } from '../../../src/background/asking/reconsider-on-news';
import { Signal } from '../../../src/background/signal';

const entry = (site, thread, basis = 'composed') => ({ item: { site, basis }, thread });

it('judges again only what waits in the conversations that have news', async () => {
  const waiting = [
    entry('https://chat.test', 'one'),
    entry('https://chat.test', 'two'),
    entry('https://other.test', 'one'),
    entry('https://chat.test', 'one', 'evidence'),
  ];
  const rounds = [];
  const recorded = new Signal();
  reconsiderOnNews({
    conversations: { recorded },
    checkpoint: { reconsider: async (matches) => rounds.push(waiting.filter(matches)) },
  });

  await recorded.emit({ type: 'model' }, { site: 'https://other.test', thread: 'one' });
  await recorded.emit({ type: 'sources' }, { site: 'https://chat.test', thread: 'one' });
  await vi.waitUntil(() => rounds.length === 1);
  await recorded.emit({ type: 'private' }, { site: 'https://chat.test', thread: 'two' });
  await vi.waitUntil(() => rounds.length === 2);

  expect(rounds).toEqual([[waiting[0]], [waiting[1]]]);
});
