import { describe, expect, it, vi } from 'vitest';
import { emit, WINDOW_TAB, world } from './support/fake-browser';
import { FakeExtension } from './support/fake-extension';
import { FakeGate } from './support/fake-gate';

const WINDOW = { url: 'chrome-extension://sluice/approval.html', tabId: WINDOW_TAB };

async function pairedChat() {
  const sluice = await FakeExtension.install({ profile: 'deerflow' });
  const page = sluice.open();
  await page.report({ type: 'open', thread: 't1' }, { type: 'followed' });
  const gate = new FakeGate().pair(sluice);
  const hold = async (more = {}) => {
    const call = { tool: 'web_fetch', args: { url: 'https://docs.test/' }, app: 'deerflow', thread: 't1' };
    const result = gate.check({ ...call, ...more });
    await sluice.settle(100);
    return { result };
  };
  const allow = () => sluice.press('answer', { ids: [sluice.items[0].id], answer: 'once' });
  const askToClose = () => sluice.call('close-approval', {}, WINDOW);
  const summaryFor = (tab) => sluice.call('summarise-held-calls', {}, tab);
  return { sluice, page, hold, allow, askToClose, summaryFor };
}

describe('the window', () => {
  it('serves calls made in turn, and closes when the run has gone quiet', async () => {
    const { sluice, hold, allow, askToClose } = await pairedChat();
    for (let turn = 0; turn < 4; turn++) {
      await hold();
      await allow();
      await askToClose();
      await sluice.settle(20_000);
    }
    const waitMs = await askToClose();
    expect([world.windowsOpened, world.closedTabs]).toEqual([1, []]);
    await sluice.settle(waitMs + 10);
    expect([await askToClose(), world.closedTabs]).toEqual([null, [WINDOW_TAB]]);
  });

  it.each([
    [{ type: 'model', text: 'Next,' }, []],
    [{ type: 'model', text: 'Earlier,', history: true }, [WINDOW_TAB]],
    [{ type: 'typed', text: 'Thanks' }, [WINDOW_TAB]],
  ])('stays only while the model works: %j', async (event, closed) => {
    const { sluice, page, hold, allow, askToClose } = await pairedChat();
    await hold();
    await allow();
    await sluice.settle(30_000);
    await page.report(event);
    await sluice.settle(30_000);
    await askToClose();
    expect(world.closedTabs).toEqual(closed);
  });

  it('denies the call that waits when the person closes it, and nothing when none does', async () => {
    const { sluice, hold, allow } = await pairedChat();
    const close = () => Promise.all([emit('tabs.onRemoved', WINDOW_TAB), sluice.settle()]);
    await hold();
    await allow();
    await close();
    const { result } = await hold();
    expect([world.windowsOpened, sluice.items.length]).toEqual([2, 1]);
    await close();
    expect((await result).code).toBe('person');
  });
});

describe("the chat's page", () => {
  it.each(['t1', undefined])('learns only a count and a time, for a call of thread %s', async (thread) => {
    const { sluice, page, hold, allow, summaryFor } = await pairedChat();
    const told = vi.spyOn(page, 'receive');
    const nudges = () => told.mock.calls.filter(([{ type }]) => type === 'held-calls').length;
    await hold({ thread });
    expect([await summaryFor(page), nudges()]).toEqual([{ count: 1, until: sluice.items[0].heldUntil }, 1]);
    await sluice.call('review-held-calls', {}, page);
    expect(sluice.items).toHaveLength(1);
    await allow();
    expect([await summaryFor(page), nudges()]).toEqual([null, 2]);
  });

  it("learns nothing of another site's or agent's calls, or of one that timed out", async () => {
    const { sluice, page, hold, summaryFor } = await pairedChat();
    await sluice.call('protect-site', { address: 'https://other.test' });
    await hold({ app: 'claude-code' });
    expect(await summaryFor(page)).toBeNull();
    await hold();
    for (const url of ['https://other.test', 'https://unprotected.test'])
      expect(await summaryFor(sluice.open(url))).toBeNull();
    await sluice.settle(600_000);
    expect(await summaryFor(page)).toBeNull();
  });
});
