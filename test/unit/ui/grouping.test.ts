import { expect, test } from 'vitest';
import { isClean } from '../../../src/policy/approvals/answers';
import type { PendingItem } from '../../../src/policy/approvals/pending-item';
import { groupItems } from '../../../src/ui/queue/grouping';
import { heldCall, leaking, waiting } from '../../browser/surfaces/overviews';

const hostsOf = (items: PendingItem[], focus = {}) =>
  groupItems(items, focus).map((group) => group.items.map((item) => item.host));

test("an answer's items stay together by host, after its leak", () => {
  const items = [
    waiting('https://a.test/1'),
    waiting('https://b.test/'),
    waiting('https://a.test/2'),
    leaking(),
  ];
  expect(hostsOf(items)).toEqual([['pixels.test'], ['a.test', 'a.test', 'b.test']]);
});

test('two sites never share a group', () => {
  const items = [waiting('https://a.test/'), waiting('https://b.test/', { site: 'https://other.test' })];
  expect(hostsOf(items)).toEqual([['b.test'], ['a.test']]);
});

test('the chosen item comes first, then what is held, then this tab, then the newest', () => {
  const chosen = waiting('https://chosen.test/', { group: '1' });
  const items = [
    waiting('https://sibling.test/', { group: '1' }),
    chosen,
    heldCall('https://held.test/'),
    waiting('https://here.test/', { group: '2', tabId: 7 }),
    waiting('https://old.test/', { group: '3' }),
    waiting('https://new.test/', { group: '4' }),
  ];
  expect(hostsOf(items, { key: chosen.key, tabId: 7 })).toEqual([
    ['chosen.test', 'sibling.test'],
    ['held.test'],
    ['here.test'],
    ['new.test'],
    ['old.test'],
  ]);
});

test('weak evidence, an error or a navigation keeps an item from being released with others', () => {
  const url = 'https://a.test/';
  const items = [
    waiting(url),
    heldCall(url),
    leaking({ verdict: 'ask' }),
    waiting(url, { verdict: 'block', error: 'Too long' }),
    waiting(url, { channel: 'navigation' }),
  ];
  expect(items.map(isClean)).toEqual([true, true, false, false, false]);
});
