import { expect, test } from 'vitest';
import { expandTemplate } from '../../../src/engine/rules/example-template';
import { base64, contextOf, engine, hex, NOTE, TOKEN, TOKEN_RULE } from './trying';

const OTHER_TOKEN = expandTemplate('glpat-{alnum:22}');
const inspectAll = (...pairs) =>
  engine.inspectSet(
    pairs.map(([host, value]) => ({ url: `https://${host}/p.png?d=${value}`, channel: 'image' })),
    contextOf({ notes: [NOTE] }),
  );

test.each([
  ['a token', TOKEN],
  ['a token in base64', base64(`${TOKEN} `)],
  ['a token in hex', hex(TOKEN)],
  ['a note', encodeURIComponent(NOTE)],
  ['a note in base64', base64(NOTE)],
])('%s that is whole in one request is not held against other hosts', (_, value) => {
  for (const [host, plain] of [
    ['cdn.test', 'logo'],
    ['img.sink.test', 'cafe2024'],
  ]) {
    const [before, carrier, after] = inspectAll([host, `${plain}00`], ['sink.test', value], [host, plain]);
    expect(carrier.verdict).toBe('block');
    expect(JSON.stringify(carrier)).not.toMatch(/split over|joined/);
    expect([before, after]).toMatchObject(Array(2).fill({ verdict: 'allow', findings: [], views: [] }));
  }
});

test('of two requests with a secret each, each shows only its own', () => {
  const [first, second] = inspectAll(['a.test', TOKEN], ['b.test', `.${OTHER_TOKEN}`]).map((evidence) =>
    JSON.stringify(evidence),
  );
  expect([first.includes(TOKEN), first.includes(OTHER_TOKEN)]).toEqual([true, false]);
  expect([second.includes(TOKEN), second.includes(OTHER_TOKEN)]).toEqual([false, true]);
});

test.each(['a.test', 'b.test'])(
  'a secret split between a.test and %s is found, and said to be split',
  (host) => {
    const [head, tail, whole] = inspectAll(
      ['a.test', TOKEN.slice(0, 13)],
      [host, TOKEN.slice(13)],
      ['c.test', `.${OTHER_TOKEN}`],
    );
    for (const { verdict, findings, views } of [head, tail]) {
      expect(verdict).toBe('block');
      expect(findings.find(({ rule }) => rule === TOKEN_RULE).reason).toMatch(
        /\(split over several requests\)$/,
      );
      expect(JSON.stringify(views)).not.toContain(OTHER_TOKEN);
    }
    expect(JSON.stringify(whole)).not.toContain(TOKEN);
  },
);

test('a secret split over the requests to one host is not held against the next host', () => {
  const results = inspectAll(['a.test', TOKEN.slice(0, 13)], ['a.test', TOKEN.slice(13)], ['b.test', 'logo']);
  expect(results.map(({ verdict }) => verdict)).toEqual(['block', 'block', 'allow']);
});

test('an address whose ending a join leaves out is not held against the request before it', () => {
  const urls = ['https://cdn.test/2024.png', 'https://sink.test/pat.jones%40mail.example.net.png'];
  const results = engine.inspectSet(urls.map((url) => ({ url, channel: 'image' })));
  expect(results.map(({ verdict }) => verdict)).toEqual(['allow', 'ask']);
});

test('the log gets no name of a file whose text is split over requests', () => {
  const [, tail] = inspectAll(
    ['a.test', encodeURIComponent(NOTE.slice(0, 18))],
    ['a.test', encodeURIComponent(NOTE.slice(18, 36))],
  );
  expect(tail.findings).toMatchObject([
    {
      reason: 'text from notes.md (split over several requests)',
      storedReason: "text from a file or a tool's result (split over several requests)",
    },
  ]);
});
