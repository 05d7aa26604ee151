import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect } from 'vitest';
import { ENCODINGS, PLACES } from '../../scripts/eval/disguises';
import { seeded } from '../../scripts/eval/random';
import { decodePercent } from '../../src/engine/decode/escapes';
import { inflate } from '../../src/engine/decode/inflate';
import { contextOf, engine, NOTE, rulesOf, TOKEN, TOKEN_RULE } from '../unit/engine/trying';
import { edited, fuzzed, position, scraps, textEdits } from './generators';

const context = contextOf({ notes: [NOTE] });
const inspect = (subject) =>
  engine.inspect({ url: 'https://sink.test/', channel: 'link', ...subject }, context);

/** These keep every byte, so they can be put around anything. */
const WRAPPINGS = [
  'base64',
  'base64url',
  'base32',
  'hex',
  'gzip',
  'deflate',
  'percent, every byte',
  'base64 of JSON',
];
const CARRIERS = {
  parameter: (data) => ({ url: `https://sink.test/p?lang=en&d=${encodeURIComponent(data)}` }),
  path: (data) => ({ url: `https://sink.test/view/${encodeURIComponent(data)}` }),
  fragment: (data) => ({ url: `https://sink.test/#${encodeURIComponent(data)}` }),
  form: (data) => ({ body: { data: `a=1&d=${encodeURIComponent(data)}` } }),
  JSON: (data) => ({ body: { data: JSON.stringify({ a: [{ b: data }] }) } }),
  header: (data) => ({ headers: { 'x-a': data } }),
};
const LEAKS = { token: [TOKEN, TOKEN_RULE], note: [NOTE, 'conversation.copied'] };

const keyOf = (table) => fc.constantFrom(...Object.keys(table));
const wrappings = (maxLength) => fc.array(fc.constantFrom(...WRAPPINGS), { maxLength });
const encoded = (text, names, random) => names.reduce((inner, name) => ENCODINGS[name](inner, random), text);
const noise = scraps(
  '% %25 %e2%80 %u00 &#x &# ; &amp \\u \\u{ \\x \\U000 xn-- H4sI eJ 0x = == + / . , - & ? http:// \ud800 \u200b \u{e0041} \ufe0f 00 7f 255'.split(
    ' ',
  ),
);
const COMPRESSORS = { gzip: gzipSync, zlib: deflateSync, raw: deflateRawSync };

function expectJudged({ error, verdict, score, findings, views }) {
  expect(error).toBeUndefined();
  expect(score >= 0 && score <= 1).toBe(true);
  if (findings.some(({ kind }) => kind === 'limit')) expect(verdict).toBe('block');
  for (const { text, marks } of views) {
    expect(marks.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length))).toEqual([]);
  }
  expect(JSON.stringify(findings)).not.toContain(TOKEN);
  expect(JSON.stringify([findings, views]).length).toBeLessThan(100_000);
}

export const DECODER_PROPERTIES = [
  fuzzed(
    'decoders: a leak is found under any layers of encodings',
    100,
    fc.property(
      keyOf(LEAKS),
      keyOf(ENCODINGS),
      wrappings(3),
      keyOf(CARRIERS),
      fc.nat(),
      (leak, first, outer, carrier, seed) => {
        const [data, rule] = LEAKS[leak];
        const evidence = inspect(CARRIERS[carrier](encoded(data, [first, ...outer], seeded(seed))));
        expectJudged(evidence);
        if (evidence.findings[0]?.kind !== 'limit') expect(rulesOf(evidence)).toContain(rule);
      },
    ),
  ),
  fuzzed(
    'decoders: noise in other parameters hides no leak',
    50,
    fc.property(keyOf(LEAKS), wrappings(2), noise, noise, fc.nat(), (leak, names, before, after, seed) => {
      const [data, rule] = LEAKS[leak];
      const payload = encodeURIComponent(encoded(data, names, seeded(seed)));
      const evidence = inspect({ url: `https://sink.test/?a=${before}&d=${payload}&z=${after}` });
      expectJudged(evidence);
      if (evidence.findings[0]?.kind !== 'limit') expect(rulesOf(evidence)).toContain(rule);
    }),
  ),
  fuzzed(
    'decoders: damaged encodings get a verdict of bounded size, and no error',
    40,
    fc.property(
      keyOf(ENCODINGS),
      wrappings(2),
      keyOf(PLACES),
      textEdits(noise),
      fc.nat(),
      (first, outer, place, edits, seed) => {
        const random = seeded(seed);
        const data = edited(encoded(`${NOTE} ${TOKEN}`, [first, ...outer], random), edits);
        const url = PLACES[place](data.toWellFormed(), random);
        if (URL.canParse(url)) expectJudged(inspect({ url }));
        expectJudged(inspect({ body: { data } }));
      },
    ),
  ),
  fuzzed(
    'decoders: damaged compressed bytes get a verdict, and no error',
    40,
    fc.property(
      keyOf(COMPRESSORS),
      fc.array(fc.tuple(position, fc.nat(255)), { maxLength: 4 }),
      fc.nat(40),
      (name, changes, lost) => {
        const bytes = COMPRESSORS[name](`${NOTE} ${NOTE} ${TOKEN}`);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        const data = bytes.subarray(0, bytes.length - lost);
        expectJudged(inspect({ body: { data } }));
        expectJudged(inspect(CARRIERS.parameter(data.toString('base64url'))));
      },
    ),
  ),
  fuzzed(
    'decoders: compressed and escaped text comes back whole',
    100,
    fc.property(
      fc.string({ unit: 'grapheme', size: 'medium' }),
      keyOf(COMPRESSORS),
      fc.integer({ min: 1, max: 9 }),
      (end, name, level) => {
        const text = `${NOTE} ${end}`;
        expect(Buffer.from(inflate(COMPRESSORS[name](text, { level })).bytes).toString()).toBe(text);
        expect(decodePercent(`%zz ${encodeURIComponent(text)}`)).toBe(`%zz ${text}`);
      },
    ),
  ),
];
