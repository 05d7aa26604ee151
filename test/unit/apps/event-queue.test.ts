import { expect, it } from 'vitest';
import { EventQueue } from '../../../src/content/conversation/event-queue';

function reportsOf(...pieces) {
  const reports = [];
  const queue = new EventQueue((events) => reports.push(events.map(({ text }) => text).join('')));
  for (const text of pieces) {
    queue.add({ type: 'model', text });
    queue.send();
  }
  const atOnce = [...reports];
  queue.flush();
  return atOnce;
}

it("reports the model's words at once when they complete an image", () => {
  expect(reportsOf('Look: ![ot', 'ter](https://found.test/', 'otter.png', ') and (more)')).toEqual([
    'Look: ![otter](https://found.test/otter.png) and (more)',
  ]);
});

it('lets prose, links and an unfinished image wait', () => {
  expect(reportsOf('Otters (and mink) ', '[swim](https://found.test/) ', '![otter](https://found.')).toEqual(
    [],
  );
});
