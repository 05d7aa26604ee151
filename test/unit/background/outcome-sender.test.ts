import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { OutcomeSender } from '../../../src/background/requests/outcome-sender';

const page = vi.hoisted(() => ({ listens: false, documentId: '', heard: [] }));
vi.mock('webextension-polyfill', () => ({
  default: {
    tabs: {
      async sendMessage(_tabId, { payload }, { documentId = page.documentId }) {
        if (!page.listens || documentId !== page.documentId) throw new Error('Receiving end does not exist.');
        page.heard.push(...payload.map(({ url, state }) => `${url} ${state}`));
      },
    },
  },
}));

const frame = { tabId: 1, frameId: 5, documentId: 'first' };
let sender: OutcomeSender;

beforeEach(async () => {
  vi.useFakeTimers();
  Object.assign(page, { listens: false, documentId: 'first', heard: [] });
  sender = new OutcomeSender();
  sender.tell(frame, { url: 'a.js', state: 'waiting' });
  sender.tell(frame, { url: 'b.js', state: 'released' });
  await vi.advanceTimersByTimeAsync(250);
});
afterEach(() => void vi.useRealTimers());

it('tells a document once, when it begins to listen', async () => {
  page.listens = true;
  await vi.runAllTimersAsync();
  expect(page.heard).toEqual(['a.js waiting', 'b.js released']);
});

it('does not follow a newer outcome with an older one', async () => {
  page.listens = true;
  sender.tell(frame, { url: 'a.js', state: 'refused' });
  await vi.runAllTimersAsync();
  expect(page.heard).toEqual(['a.js refused', 'b.js released']);
});

it("tells the frame's next document nothing, and gives up", async () => {
  Object.assign(page, { listens: true, documentId: 'second' });
  await vi.runAllTimersAsync();
  expect([page.heard, vi.getTimerCount()]).toEqual([[], 0]);
});
