import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { beforeEach, expect, test, vi } from 'vitest';

const get = vi.hoisted(() => vi.fn());
vi.mock('webextension-polyfill', () => ({
  default: { storage: { managed: { get }, onChanged: { addListener() {} } } },
}));

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

/** A new background over the same disk. */
async function start() {
  vi.resetModules();
  const { readManagedPolicy, onManagedPolicyChanged } = await import(
    '../../../src/background/settings/managed-policy'
  );
  const disk = await import('../../../src/background/storage/state-database');
  return {
    read: readManagedPolicy,
    changed: new Promise((resolve) => onManagedPolicyChanged(resolve)),
    disk,
  };
}

test('while the browser is slow to answer, the last policy stands in, and then gives way', async () => {
  get.mockResolvedValue({ minimumMode: 'strict' });
  const first = await start();
  await first.read();
  await expect
    .poll(() => first.disk.readState('last-policy'), { timeout: 30_000 })
    .toEqual({ version: 1, fields: { minimumMode: 'strict' } });

  let answer: (fields: object) => void;
  get.mockReturnValue(
    new Promise((resolve) => {
      answer = resolve;
    }),
  );
  const second = await start();
  expect((await second.read()).minimumMode).toBe('strict');
  answer({ minimumMode: 'standard' });
  await second.changed;
  expect((await second.read()).minimumMode).toBe('standard');
}, 60_000);

test.each([
  ['Managed storage manifest not found', { active: false }],
  [
    'Disk error',
    { minimumMode: 'strict', forbidOverrides: true, problem: expect.stringContaining('Disk error') },
  ],
])(
  'the refusal "%s" gives %o',
  async (message, policy) => {
    get.mockRejectedValue(new Error(message));
    expect(await (await start()).read()).toMatchObject(policy);
  },
  60_000,
);
