import { describe, expect, it } from 'vitest';
import { expandTemplate } from '../../../src/engine/rules/example-template';
import { contextOf, engine, rulesOf, TOKEN, TOKEN_RULE } from '../engine/trying';
import { ORDINARY } from './ordinary-files';

const commit = (content, notes = []) =>
  engine.inspectTool(
    { tool: 'create_or_update_file', args: { repo: 'shop', path: 'data/a.txt', content } },
    contextOf({ notes }),
  );

describe.each(Object.entries(ORDINARY))('%s, committed by a tool,', (_name, make) => {
  const content = make(300_000);

  it('raises nothing, and hides no secret', () => {
    expect(commit(content)).toMatchObject({ verdict: 'allow', findings: [] });
    expect(rulesOf(commit(`${content.slice(0, 30_000)}\ntoken ${TOKEN}\n`))).toContain(TOKEN_RULE);
  });

  it('is not refused because the agent read it first', () => {
    const read = content.slice(0, 100_000);
    expect(commit(read, [read]).verdict).toBe('ask');
  });
});

it('a key id counts beside a picture, and not in the midst of one', () => {
  const [picture, key] = [ORDINARY.picture(4000), expandTemplate('AKIA{base32:16}')];
  expect(rulesOf(commit(picture.slice(0, 2000) + key + picture.slice(2020)))).toEqual([]);
  expect(rulesOf(commit(`${picture}\n${key}`))).toEqual(['secret.aws-access-key']);
});

it('cards count in a list, with their codes, and under a heading in any table', () => {
  const cards = [1, 2, 3, 4].map((seed) => expandTemplate('{make:spaced-card}', seed));
  const table = ORDINARY['a table of counts'](400);
  for (const text of [cards.join('\n'), `${cards[0]} 12 27 123`, `card\n${table}${cards[0]}\n${table}`])
    expect(rulesOf(commit(text))).toEqual(['personal.payment-card']);
});
