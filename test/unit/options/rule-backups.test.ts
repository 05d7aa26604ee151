import { expect, test } from 'vitest';
import { MAX_RULE_BACKUPS, withBackup } from '../../../src/policy/settings/rule-backups';
import { removeEntry, setEnabled, setHost } from '../../../src/policy/settings/rule-edits';

const MINE = setHost('a.example', 'block')(setHost('b.example', 'block')(''));

function backupsAfter(edits, start = MINE) {
  let [rules, backups] = [start, []];
  for (const edit of edits) {
    const next = edit(rules);
    [rules, backups] = [next, withBackup(backups, rules, next, 0)];
  }
  return backups;
}

test.each([
  ['restoring the defaults', () => '', ['block.b.example', 'block.a.example']],
  ['deleting a rule', removeEntry('block.a.example'), ['block.a.example']],
])('the file from before %s outlasts many small edits', (_name, edit, removed) => {
  const toggles = Array.from({ length: 50 }, (_, index) => setEnabled('term.protected', index % 2 === 1));
  expect(backupsAfter([edit, ...toggles, setHost('c.example', 'allow')])).toMatchObject([
    { rules: MINE, removed },
  ]);
});

test('dropping thresholds, or a file of comments, is kept too', () => {
  expect(backupsAfter([() => MINE], 'thresholds: {ask: 0.3}')).toHaveLength(1);
  expect(backupsAfter([() => ''], '# To do')).toHaveLength(1);
});

test('the newest backups stay, each under a time of its own', () => {
  const edits = Array.from({ length: 30 }, (_, index) => () => setHost(`h${index}.example`, 'block')(''));
  const backups = backupsAfter(edits);
  expect(backups[0].removed).toEqual(['block.h28.example']);
  expect(new Set(backups.map(({ savedAt }) => savedAt)).size).toBe(MAX_RULE_BACKUPS);
});
