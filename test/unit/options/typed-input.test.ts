import { expect, test } from 'vitest';
import { parseSiteAddress } from '../../../src/policy/address';
import { parseHost, parseScore } from '../../../src/policy/settings/rule-edits';

test.each([
  ['https//claude.ai', 'Check its start'],
  ['HTTP//claude.ai', 'Check its start'],
  ['https/claude.ai', 'Check its start'],
  ['htps//claude.ai', 'Check its start'],
  ['https://https://claude.ai', 'Check its start'],
  ['https://http//claude.ai', 'Check its start'],
  ['https', 'Check its start'],
  ['http:3000', 'Check its start'],
  ['3000', 'localhost:3000'],
  ['http://3000/', 'localhost:3000'],
  ['192.168.1', 'four numbers'],
  ['192.168.1:3000', 'four numbers'],
  ['192.168.010.1', 'four numbers'],
  ['0x7f000001', 'four numbers'],
  ['/chat', 'no host name'],
  ['me@example.com', 'before "@"'],
])('the address %s is refused', (typed, cause) => {
  expect(() => parseSiteAddress(typed)).toThrow(cause);
  expect(() => parseHost(typed)).toThrow('not a host name');
});

test.each([
  ['https:/claude.ai', 'https://claude.ai'],
  ['//claude.ai/new', 'https://claude.ai'],
  ['httpbin.org', 'https://httpbin.org'],
  ['claude.ai/go?to=https://example.com', 'https://claude.ai'],
  ['http://me:pw@192.168.1.20:3000/a//b', 'http://192.168.1.20:3000'],
  ['nas', 'http://nas'],
])('the address %s is %s', (typed, origin) => {
  expect(parseSiteAddress(typed)).toBe(origin);
});

test('a score is read whole, or not at all', () => {
  expect(['0.9', ' 0,9 ', '.9', '1', '0', '1.'].map(parseScore)).toEqual([0.9, 0.9, 0.9, 1, 0, 1]);
  const slips = ['0 9', '0. 9', '0..9', '0.9.1', '0,9,', '09', '1.1', '-0.5', '90%', '1e-1', '.', ''];
  expect(slips.filter((text) => parseScore(text) !== undefined)).toEqual([]);
});
