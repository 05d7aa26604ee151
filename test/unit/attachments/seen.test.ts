import { expect, it } from 'vitest';
import { Provenance } from '../../../src/policy/conversation/provenance';
import { Seen } from '../../../src/policy/conversation/seen';

const unread = (problem: string) => ({ type: 'unread-file', name: 'pay.pdf', problem });
const shown = (origin: string, attached?: boolean) => ({ type: 'private', text: 'Text', origin, attached });
const read = { type: 'read-file', name: 'pay.pdf' };

it.each([
  ['while it is read', [unread('reading'), shown('pay.pdf', true)], ['reading']],
  ['once it is read', [unread('reading'), shown('pay.pdf', true), read], []],
  ['read in part', [unread('reading'), shown('pay.pdf', true), unread('scanned')], ['scanned']],
  ['beside a namesake that is read', [unread('encrypted'), read], ['encrypted']],
  ['whose text the app shows', [unread('scanned'), shown('pay.pdf')], []],
  ['whose text the app has shown', [shown('pay.pdf'), unread('scanned')], []],
  ['that the app shows as Markdown', [unread('scanned'), shown('pay.md')], []],
  ['beside the text of another', [unread('scanned'), shown('pay.csv')], ['scanned']],
])('the problems of a file %s', (_name, events, problems) => {
  const seen = new Seen();
  for (const event of events) seen.record(event, new Provenance());
  expect(new Seen(seen.snapshot()).summary().unread.map(({ problem }) => problem)).toEqual(problems);
});
