import { expect, it } from 'vitest';
import { EventQueue } from '../../../src/content/conversation/event-queue';

it("joins the model's words, and reports them before the event that follows", () => {
  const reports = [];
  const queue = new EventQueue((events) => reports.push(events));
  for (const text of ['Look: ![ot', 'ter](https://found.test/otter.png)']) {
    queue.add({ type: 'model', text });
    queue.send();
  }
  expect(reports).toEqual([]);
  const sources = { type: 'sources', from: 'search', urls: ['https://found.test/otter.png'] };
  queue.add(sources);
  queue.send();
  expect(reports).toEqual([
    [{ type: 'model', text: 'Look: ![otter](https://found.test/otter.png)' }, sources],
  ]);
});
