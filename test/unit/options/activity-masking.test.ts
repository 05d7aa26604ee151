import { expect, test } from 'vitest';
import { maskedEntry } from '../../../src/policy/audit/activity-masking';
import { matcherFor, rowOf, searchesMaskedPart } from '../../../src/policy/audit/activity-query';
import { termMasker } from '../../../src/policy/audit/term-search';
import { decision, finding } from './entries';

const mask = termMasker(['Project Kingfisher', 'Acme', 'secret']);

test('no field of an entry keeps a term', () => {
  const own = {
    ...finding('my.project-kingfisher'),
    reason: 'a name in ProjectKingfisher',
    place: 'field acme',
  };
  const entries = [
    decision({
      site: 'https://chat.acme.example',
      destination: 'acme_search',
      error: 'ACME',
      findings: [own],
    }),
    { kind: 'change', site: 'https://acme.example', summary: 'Added to your rules: block.acme.example' },
  ].map((entry) => maskedEntry(entry, mask));
  expect(JSON.stringify(entries)).not.toMatch(/kingfisher|acme/i);
  expect(entries[0].findings[0].rule).toBe('my.…');
});

test("an entry without a term stays as it is, and so does a shipped rule's id", () => {
  const entry = decision({ findings: [finding('secret.gitlab-token')] });
  expect(maskedEntry(entry, mask)).toEqual(entry);
});

test.each([
  ['t7.tracker.example', 'https://….tracker.example/….png', true],
  ['T7.Tracker.example:8080', 'https://….tracker.example:8080/', true],
  ['https://a.b.tracker.example/p.png?d=1', 'https://….tracker.example/….png?…', true],
  ['tracker.example/p.png', 'https://tracker.example/….png', true],
  ['www.eu.tracker.example', 'https://www.….tracker.example/', true],
  ['t7.tracker.example', 'https://tracker.example/', false],
  ['t7.tracker.example', 'https://www.tracker.example/', false],
  ['t7.tracker.example', 'https://….other-tracker.example/', false],
  ['t7.tracker.example', 'https://….example/', false],
  ['t7.tracker.example:1', 'https://….tracker.example:2/', false],
])('a search for %s, in a record of %s', (search, destination, found) => {
  const row = rowOf({ seq: 1, at: '2030-01-01T00:00:00Z', entry: decision({ destination }) });
  expect(matcherFor({ search }, 0)(row)).toBe(found);
});

test('only a search for a subdomain or a path is explained', () => {
  const searches = [
    't7.tracker.example',
    'tracker.example/p.png',
    'tracker.example',
    'term.protected',
    'key',
    '',
  ];
  expect(searches.filter(searchesMaskedPart)).toEqual(searches.slice(0, 2));
});
