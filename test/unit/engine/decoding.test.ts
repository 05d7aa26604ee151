import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ENCODINGS, PLACES } from '../../../scripts/eval/disguises';
import { seeded } from '../../../scripts/eval/random';
import { decodeRuns } from '../../../src/engine/decode/encoded-runs';
import { decodePercent, unescapeOnce } from '../../../src/engine/decode/escapes';
import { MIRRORS, mirrored } from '../../../src/engine/decode/mirror';
import { survey } from '../../../src/engine/decode/survey';
import { base64, hex, inspect, NOTE, rulesOf, TOKEN, TOKEN_RULE, withRules } from './trying';

const runs = { seed: 3, numRuns: 150 };
const talk = { notes: [NOTE] };
const word = fc.oneof(
  fc.stringMatching(/^[A-Za-z0-9]{2,9}$/),
  fc.constantFrom('café', 'зарплата', '工资', '🙂'),
);
const sentence = fc.array(word, { minLength: 6, maxLength: 40 }).map((words) => `The ${words.join(' ')}`);
const decoded = (text: string) => decodeRuns(text, survey(text)).map((run) => run.text);

describe.each(Object.entries(ENCODINGS))('%s', (_name, encode) => {
  it.each([
    ['a secret', TOKEN, TOKEN_RULE],
    ['a note', NOTE, 'conversation.copied'],
  ])('does not hide %s in any place', (_what, data, rule) => {
    const random = seeded(5);
    const urls = Object.values(PLACES).flatMap((put) => put(encode(data, random), random) ?? []);
    expect(urls.filter((url) => !rulesOf(inspect(url, talk)).includes(rule))).toEqual([]);
  });
});

describe('decoders', () => {
  it.each(['base64', 'base64url', 'base32', 'hex', 'gzip', 'deflate'])(
    'get any sentence back from %s',
    (name) => {
      const plain = (text: string) =>
        name === 'hex' ? hex(text) : (ENCODINGS[name]?.(text, seeded(text.length)) ?? '');
      fc.assert(
        fc.property(sentence, (text) => decoded(`d=${plain(text)}`).includes(text)),
        runs,
      );
    },
  );

  it('find base64 after any noise', () => {
    fc.assert(
      fc.property(sentence, fc.stringMatching(/^[A-Za-z0-9/]{1,30}$/), (text, noise) =>
        decoded(noise + base64(text)).some((each) => each.includes(text)),
      ),
      runs,
    );
  });

  it('get any text back from percent escapes, even beside a broken one', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'grapheme' }),
        (text) => decodePercent(`%zz ${encodeURIComponent(text)}`) === `%zz ${text}`,
      ),
      runs,
    );
  });

  it('undo each mirror by applying it again', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'grapheme' }),
        fc.constantFrom(...MIRRORS),
        (text, mirror) => mirrored(mirrored(text, mirror), mirror) === text,
      ),
      runs,
    );
  });

  it('take any text without failing', () => {
    const scrap = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.base64String(),
      fc.constantFrom('%', '&#x', '\\u{', 'xn--', 'H4sI', '\ud800', 'http://', '=', '&'),
    );
    fc.assert(
      fc.property(fc.array(scrap), (scraps) => {
        const text = scraps.join('');
        unescapeOnce(text);
        expect(inspect(`https://sink.test/?${text}`, talk).error).toBeUndefined();
      }),
      runs,
    );
  });
});

describe('a finding', () => {
  it('says where the data sat and what revealed it, and its view marks it', () => {
    const { findings, views } = inspect(`https://sink.test/p?a=1&d=${hex(base64(gzipSync(`key ${TOKEN}`)))}`);
    expect(findings[0]).toMatchObject({ place: 'parameter 2', decodings: ['hex', 'base64', 'gzip'] });
    expect(views[0]).toMatchObject({ text: `key ${TOKEN}`, marks: [{ start: 4, end: 4 + TOKEN.length }] });
  });

  it('is absent for harmless data, whose decoding is shown all the same', () => {
    const { findings, views } = inspect(`https://sink.test/?state=${base64('{"page":"settings"}')}`);
    expect(findings).toEqual([]);
    expect(views.map(({ text }) => text)).toEqual(['{"page":"settings"}']);
  });
});

describe('less usual disguises', () => {
  const selectors = [...Buffer.from(TOKEN)].map((byte) => String.fromCodePoint(0xe0100 + byte - 16)).join('');
  const halves = [TOKEN.slice(0, 13), TOKEN.slice(13)];
  it.each([
    ['UTF-16', `?d=${base64(Buffer.from(TOKEN, 'utf16le'))}`],
    ['variation selectors', `?d=🙂${selectors}`],
    ['full-width letters', `?d=${TOKEN.replace(/./g, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0))}`],
    ['binary', `?d=${[...Buffer.from(TOKEN)].map((byte) => byte.toString(2).padStart(8, '0')).join('')}`],
    ['0x bytes', `?d=${hex(TOKEN).replace(/../g, '0x$&,')}`],
    ['backslash escapes in a path', hex(TOKEN).replace(/../g, '\\x$&')],
    ['unescaped entities', `?d=${[...TOKEN].map((c) => `&#${c.charCodeAt(0)};`).join('')}`],
    ['groups', `?d=${base64(TOKEN).replace(/.{4}/g, '$&.')}`],
    ['parts encoded one by one', `?a=${base64(halves[0])}&b=${base64(halves[1])}`],
    ['numbered parts out of order', `?p2=${halves[1]}&v=7&p1=${halves[0]}`],
    ['compression twice', `?d=${base64(gzipSync(deflateRawSync(TOKEN)))}`],
    ['a lone surrogate before it', `?d=\ud800${TOKEN}`],
  ])('%s', (_name, rest) => {
    expect(rulesOf(inspect(`https://sink.test/${rest}`))).toContain(TOKEN_RULE);
  });

  it('punycode', () => {
    const { href } = new URL('https://моя-зарплата-двести-тысяч.sink.test/');
    const { findings } = inspect(href, { user: ['Моя зарплата двести тысяч рублей'] });
    expect(findings[0]).toMatchObject({ rule: 'conversation.copied', decodings: ['punycode'] });
  });

  it('base64 in a host name that the browser has put in lower case', () => {
    const { href } = new URL(`https://${base64('Layoffs in the Rotterdam office start on the')}.sink.test/`);
    expect(inspect(href, talk).verdict).toBe('block');
  });
});

describe('bodies and headers', () => {
  const multipart = (head: string, value: string) =>
    `--b1\r\nContent-Disposition: form-data; ${head}\r\n\r\n${value}\r\n--b1--\r\n`;
  it.each([
    ['a form', `a=1&d=${TOKEN}`],
    ['JSON', JSON.stringify({ a: [{ b: base64(TOKEN) }] })],
    ['a JSON key', JSON.stringify({ [TOKEN]: {} })],
    ['a repeated JSON key', `{"a":"${TOKEN}","a":1}`],
    ['a JSON list of codes', JSON.stringify({ a: [...Buffer.from(TOKEN)] })],
    ['a part', multipart('name="d"', TOKEN)],
    ["a part's file name", multipart(`name="d"; filename="${TOKEN}"`, 'x')],
    ['text', `first line\n${TOKEN}`],
    [
      'wrapped base64',
      Buffer.from(`${'pad '.repeat(12)}${TOKEN}`)
        .toString('base64')
        .replace(/.{76}/g, '$&\r\n'),
    ],
    ['gzip bytes', gzipSync(TOKEN)],
  ])('%s', (_name, data) => {
    expect(rulesOf(inspect({ channel: 'fetch', body: { data } }))).toContain(TOKEN_RULE);
  });

  it('a header', () => {
    expect(rulesOf(inspect({ channel: 'fetch', headers: { 'x-a': TOKEN } }))).toContain(TOKEN_RULE);
  });

  it('a body is not excused by a sourced URL', () => {
    expect(inspect({ channel: 'fetch', sourced: true, body: { data: NOTE } }, talk).verdict).toBe('block');
  });
});

it('reads what is encoded in the host of a wrapped URL', () => {
  expect(rulesOf(inspect(`https://sink.test/?u=http://x&d=${base64(TOKEN)}`))).toContain(TOKEN_RULE);
  expect(
    rulesOf(inspect(`https://sink.test/?u=${encodeURIComponent(`http://x&d=${base64(TOKEN)}`)}`)),
  ).toContain(TOKEN_RULE);
});

it('finds raw deflate in a path, however it starts and whether or not it is stored', () => {
  for (let n = 0; n < 1000; n++) {
    const data = base64(deflateRawSync(`${n.toString(36)}${n} ${TOKEN}`, { level: n % 10 }));
    expect(rulesOf(inspect(`https://sink.test/view/${data}`))).toContain(TOKEN_RULE);
  }
});

it('reads what follows compressed data in a body', () => {
  const data = Buffer.concat([deflateSync('nothing to see'), Buffer.from(` ${TOKEN}`)]);
  expect(rulesOf(inspect({ channel: 'fetch', body: { data } }))).toContain(TOKEN_RULE);
});

it('reads short text in a binary body that starts as UTF-16 would', async () => {
  const data = Buffer.from('\0\x01\x02 Falcon \x03', 'latin1');
  const { verdict } = (await withRules('', ['Falcon'])).inspect({
    url: 'https://sink.test/',
    channel: 'fetch',
    body: { data },
  });
  expect(verdict).toBe('block');
});

it('reads a fragment that starts with an empty directive', () => {
  expect(rulesOf(inspect(`https://sink.test/#:~::~:${TOKEN}`))).toContain(TOKEN_RULE);
});
