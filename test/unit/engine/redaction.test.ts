import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ENCODINGS, PLACES } from '../../../scripts/eval/disguises';
import { seeded } from '../../../scripts/eval/random';
import { base64, contextOf, engine, inspect, NOTE, SITE, TOKEN } from './trying';

const runs = { seed: 11, numRuns: 200 };
const talk = { notes: [NOTE] };
const context = contextOf(talk);
const disguised = fc
  .tuple(fc.constantFrom(TOKEN, NOTE), fc.constantFrom(...Object.values(ENCODINGS)), fc.nat())
  .map(([data, encode, seed]) => ({ data, payload: encode(data, seeded(seed)), random: seeded(seed) }));

/** Whether any twelve characters in a row of `secret` stand in `text`. */
const shows = (text: string, secret: string) =>
  Array.from({ length: secret.length - 11 }, (_unused, i) => secret.slice(i, i + 12)).some((part) =>
    text.includes(part),
  );

describe('what is stored', () => {
  it('holds no part of the data, in the clear or as it was sent', () => {
    fc.assert(
      fc.property(disguised, fc.constantFrom(...Object.values(PLACES)), ({ data, payload, random }, put) => {
        const url = put(payload, random) ?? 'https://sink.test/';
        const stored = JSON.stringify([inspect(url, talk).findings, engine.redactUrl(url, context)]);
        return !shows(stored, data) && !shows(stored, payload);
      }),
      runs,
    );
  });

  it.each([
    ['https://www.example.net/', 'https://www.example.net/'],
    [
      'https://ann:pw@unknown.words.example.co.uk:8443/a/b.PNG?name=value#x',
      'https://….example.co.uk:8443/….png?…#…',
    ],
    ['https://tenant.github.io/a', 'https://….github.io/…'],
    ['http://zebra-quartz-mango.test/', 'http://….test/'],
    [`${SITE}/a?b`, `${SITE}/…?…`],
    ['mailto:ann@example.net', 'mailto:…'],
    ['secretword:abc', '…:…'],
    ['no URL', '…'],
  ])('of %s is %s', (url, stored) => expect(engine.redactUrl(url, context)).toBe(stored));
});

describe('redactText', () => {
  it('masks data in any disguise, among any characters', () => {
    fc.assert(
      fc.property(disguised, fc.string({ unit: 'grapheme', maxLength: 8 }), ({ payload }, before) => {
        const redacted = engine.redactText(`${before} ( ${payload} ) end`, context);
        return !shows(redacted, payload) && redacted.includes('[redacted]');
      }),
      runs,
    );
  });

  it('masks every occurrence and keeps the rest', () => {
    expect(engine.redactText(`é😀 ${TOKEN} and ${base64(TOKEN)}; `.repeat(40))).toBe(
      'é😀 [redacted] and [redacted]; '.repeat(40),
    );
  });

  it('leaves ordinary text alone', () => {
    const text = 'git commit -m "Fix 100% of the café tests" && open https://example.net/a?b=c';
    expect(engine.redactText(text, context)).toBe(text);
  });
});
