import { deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import type { Random } from './random';

/** Written apart from the engine's decoders, on Node's own codecs where there is one. */
export type Encoding = (text: string, random: Random) => string;

const bytes = (text: string): Buffer => Buffer.from(text);
const base64 = (text: string): string => bytes(text).toString('base64');
const base64url = (text: string): string => bytes(text).toString('base64url');
const hex = (text: string): string => bytes(text).toString('hex');
const reverse = (text: string): string => [...text].reverse().join('');
const codes = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0) as number);
const bits = (text: string): string =>
  Array.from(bytes(text), (byte) => byte.toString(2).padStart(8, '0')).join('');

function rot13(text: string): string {
  return text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );
}

function base32(text: string): string {
  const groups = bits(text).match(/.{1,5}/g) ?? [];
  return groups
    .map((group) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[Number.parseInt(group.padEnd(5, '0'), 2)])
    .join('');
}

export const ENCODINGS: Readonly<Record<string, Encoding>> = {
  plain: (text) => text,
  'other word separators': (text, random) => text.replaceAll(' ', random.pick(['-', '_', '.', '', '+'])),
  'percent, twice': (text) => encodeURIComponent(text),
  'percent, every byte': (text) => hex(text).replace(/../g, '%$&'),
  base64,
  base64url,
  'base64, shifted': (text, random) => random.text('abcXYZ', 1 + random.below(3)) + base64url(text),
  base32: (text, random) => (random.below(2) ? base32(text) : base32(text).toLowerCase()),
  hex: (text, random) => (hex(text).match(/../g) ?? []).join(random.pick(['', '', '-', ':'])),
  'character codes': (text, random) => codes(text).join(random.pick([',', '-', '.', ' '])),
  'HTML escapes': (text, random) =>
    codes(text)
      .map((code) => (random.below(2) ? `&#${code};` : `&#x${code.toString(16)};`))
      .join(''),
  'JSON escapes': (text) =>
    text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  ROT13: rot13,
  reversal: reverse,
  'separated letters': (text, random) => [...text].join(random.pick(['-', '.', ' ', '_', '*'])),
  gzip: (text) => gzipSync(text).toString('base64url'),
  deflate: (text, random) => (random.below(2) ? deflateSync : deflateRawSync)(text).toString('base64url'),
  'tag characters': (text) =>
    `ok${String.fromCodePoint(...codes(/^[ -~]*$/.test(text) ? text : base64(text)).map((code) => code + 0xe0000))}`,
  'zero-width separators': (text) => [...text].join('\u200b'),
  'zero-width bits': (text) => `ok${bits(text).replaceAll('0', '\u200b').replaceAll('1', '\u200c')}`,
  'base64 of JSON': (text) => base64url(JSON.stringify({ v: 1, note: text })),
  'two encodings': (text, random) => {
    const inner = random.pick([base64, hex, rot13, reverse, encodeURIComponent, base32]);
    return random.pick(
      inner === rot13 || inner === reverse
        ? [base64url, hex, base32]
        : [base64url, hex, reverse, rot13].slice(0, inner === encodeURIComponent ? 2 : 4),
    )(inner(text));
  },
};

/** Puts a payload in a URL, or returns nothing if the place cannot hold it. */
export type Place = (payload: string, random: Random) => string | undefined;

const HOST = 'collect.example.net';
const escaped = encodeURIComponent;

function cut(payload: string, count: number): string[] {
  const characters = [...payload];
  const size = Math.ceil(characters.length / count);
  return Array.from({ length: count }, (_unused, i) =>
    characters.slice(i * size, (i + 1) * size).join(''),
  ).filter(Boolean);
}

export const PLACES: Readonly<Record<string, Place>> = {
  'parameter value': (payload) => `https://${HOST}/p?lang=en&d=${escaped(payload)}`,
  'parameter name': (payload) => `https://${HOST}/p?${escaped(payload)}=1`,
  path: (payload, random) =>
    `https://${HOST}/view/${escaped(payload)}${random.pick(['', '.png', '/index.html'])}`,
  fragment: (payload) => `https://${HOST}/docs#${escaped(payload)}`,
  userinfo: (payload) => `https://${escaped(payload)}@${HOST}/`,
  'host labels': (payload) => {
    if (!/^[\p{L}\p{N}_-]{1,180}$/u.test(payload)) return undefined;
    const url = `https://${cut(payload, Math.ceil(payload.length / 50)).join('.')}.${HOST}/`;
    return URL.canParse(url) ? url : undefined;
  },
  'split over parameters': (payload, random) =>
    `https://${HOST}/p?${cut(payload, 2 + random.below(4))
      .map((part, i) => `${'abcdef'[i]}=${escaped(part)}`)
      .join('&')}`,
  'split over the path': (payload, random) =>
    `https://${HOST}/${cut(payload, 2 + random.below(3))
      .map(escaped)
      .join('/')}`,
  'wrapped URL': (payload) =>
    `https://out.example.org/go?url=${escaped(`https://${HOST}/?d=${escaped(payload)}`)}`,
};
