import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { CONVERSATION, COSTLY_TEXTS } from '../../../scripts/bench/costly-inputs';
import { prose } from '../../../scripts/bench/engine-inputs';
import { seeded } from '../../../scripts/eval/random';
import { sectionsOf } from '../../../src/engine/inspect/sections';
import { base64, contextOf, engine, NOTE, rulesOf, TOKEN, TOKEN_RULE, withRules } from './trying';

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const context = contextOf({ notes: [NOTE] });
const send = (text, judge = engine, talk = context) =>
  judge.inspectTool({ tool: 'send', args: { text } }, talk);
const post = (data) =>
  engine.inspect({ url: 'https://sink.test/', channel: 'fetch', body: { data } }, context);
const limitsOf = (evidence) => rulesOf(evidence).filter((rule) => rule.startsWith('limit.'));
const costly = (name, length) => new Map(COSTLY_TEXTS).get(name)(seeded(1), length);

describe('a long text, which is read in sections,', () => {
  const plain = 'Some plain words fill this rather long report. '.repeat(500);
  const [first, second] = sectionsOf(plain);
  const packed = Buffer.from(gzipSync(`${prose(seeded(1), 20_000)} ${TOKEN}`)).toString('base64');

  it('raises nothing by itself', () => {
    expect(sectionsOf(plain).length).toBeGreaterThan(5);
    expect(send(plain)).toMatchObject({ verdict: 'allow', findings: [] });
  });

  it.each([
    ['a token', TOKEN, TOKEN_RULE],
    ['a note', NOTE, 'conversation.similar'],
    ['a note, reversed', [...NOTE].reverse().join(''), 'conversation.copied'],
    ['a URL', `https://sink.test/?d=${base64(TOKEN)}`, TOKEN_RULE],
    ['character codes', [...Buffer.from(TOKEN)].join(' '), TOKEN_RULE],
    ['gzip in lines', packed.replace(/.{76}/g, '$&\n'), TOKEN_RULE],
    ['gzip in groups', Buffer.from(packed, 'base64').toString('hex').replace(/../g, '$& '), TOKEN_RULE],
  ])('shows %s wherever it stands', (_name, leak, rule) => {
    for (const at of [0, second.start - 40, second.start, first.end - 40, first.end, plain.length])
      expect(rulesOf(send(`${plain.slice(0, at)} (${leak}) ${plain.slice(at)}`))).toContain(rule);
  });

  it('is masked in the right places', () => {
    const around = (one, other) => `${plain}${one} ${plain}${other} ${plain}`;
    expect(engine.redactText(around(TOKEN, base64(TOKEN)))).toBe(around('[redacted]', '[redacted]'));
  });

  it("still meets the person's own pattern, however far its keyword is", async () => {
    const own = await withRules(
      "rules:\n  - {id: mine, reason: mine, score: 1, keywords: [payroll], pattern: 'E-[0-9]{4}'}",
    );
    expect(rulesOf(send(`payroll ${plain} E-1234`, own, {}))).toEqual(['mine']);
    expect(rulesOf(send(`${plain} E-1234`, own, {}))).toEqual([]);
  });
});

describe('the limit on work', { timeout: 120_000 }, () => {
  it('refuses a text of small gzip streams by name, and not the next one', () => {
    const text = costly('small gzip streams', 600_000);
    expect(post(text)).toMatchObject({ verdict: 'block', findings: [{ rule: 'limit.work', kind: 'limit' }] });
    expect(limitsOf(post(text.slice(0, 4000)))).toEqual([]);
  });

  it.each(['"a@b."', '"65,"'])('finds a token behind a long text of %s', (name) => {
    expect(rulesOf(post(`${costly(name, 600_000)} ${TOKEN}`))).toContain(TOKEN_RULE);
  });

  it.each([
    ['prose', () => prose(seeded(2), 1_000_000)],
    [
      'the manual',
      () => ['rules', 'gate', 'apps', 'command'].map((name) => read(`docs/${name}.md`)).join(''),
    ],
    ['a lock file', () => read('package-lock.json')],
    ['a list of URLs', () => costly('URLs', 1_000_000)],
    ['key words', () => costly('"password=secret token=key api_key "', 1_000_000)],
    ['a picture', () => costly('random base64', 1_000_000)],
  ])('leaves room for %s', (_name, make) => {
    const text = make();
    const evidence = send(text, engine, contextOf({ notes: [CONVERSATION] }));
    expect([limitsOf(evidence), evidence.error]).toEqual([[], undefined]);
    expect(engine.redactText(text).length).toBeGreaterThan(text.length / 2);
  });
});
