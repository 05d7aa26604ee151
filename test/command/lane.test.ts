import { expect, test } from 'vitest';
import { Lane } from '../../src/library/lane';

const scanning = (limits) => new Lane('scan-thread.js', { seconds: 20, heapMb: 512, ...limits });

test('a job that overruns is ended, and the next gets a new thread', async () => {
  const lane = scanning({ seconds: 5 });
  await expect(lane.run([`http://a.example/${'.'.repeat(900_000)}a`])).rejects.toThrow('more than 5 s');
  expect(await lane.run(['![](https://example.net/a)'])).toMatchObject([[{ url: 'https://example.net/a' }]]);
});

test('a job that runs out of memory fails with that cause', async () => {
  await expect(scanning({ heapMb: 48 }).run(['a\n'.repeat(500_000)])).rejects.toThrow('memory limit');
});
