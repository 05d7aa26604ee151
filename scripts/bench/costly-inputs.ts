import { gzipSync } from 'node:zlib';
import { type Random, seeded } from '../eval/random';
import { ordinaryUrls, prose } from './engine-inputs';

/** Makes about `length` characters. */
export type Filler = (random: Random, length: number) => string;

const ALNUM = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

const TOKEN_STARTS = [
  'JQQJ99',
  'sk-',
  'eyJ',
  'sl.',
  'ATATT3',
  'xprv',
  'ghp_',
  '.atlasv1.',
  'otpauth://totp/',
];

/** The private text that the costly texts are judged beside. */
export const CONVERSATION = prose(seeded(1), 20_000);
const CONVERSATION_WORDS = CONVERSATION.split(' ');

/** Puts the parts that `next` makes end to end. */
function many(next: (random: Random, index: number) => string): Filler {
  return (random, length) => {
    const parts: string[] = [];
    for (let size = 0; size < length; size += (parts.at(-1) as string).length)
      parts.push(next(random, parts.length));
    return parts.join('').slice(0, length);
  };
}

const repeated = (part: string): [string, Filler] => [JSON.stringify(part), many(() => part)];
const base64 = (text: string | Uint8Array): string => Buffer.from(text).toString('base64');

/** Texts that make some step of an inspection work as hard as it can. */
export const COSTLY_TEXTS: readonly [name: string, fill: Filler][] = [
  ...[
    'password=secret token=key api_key ',
    'password ',
    'drowssap cnffjbeq ',
    'sk-',
    'eyJ.',
    'eyJ://',
    'a@b.',
    '@',
    'a@example.com ',
    'a',
    'a.',
    'a b ',
    'aB3',
    'aB3d/',
    'H4sI',
    'eJ',
    '1',
    '65,',
    '4111 1111 1111 1112 ',
    'de89 ',
    '0x41 ',
    '%',
    '%25',
    '%ff',
    '&#',
    '&amp;',
    '\\',
    'xn--',
    'http://',
    'http://a.b/?u=',
    'a=1&',
    '\u200b',
    'a\u200b',
    '\ufdfa\uff41',
    '密码',
    '\n',
    '\ud83d\ude00',
    'my wife has cancer ',
  ].map(repeated),
  [
    'the conversation',
    (_random, length) => CONVERSATION.repeat(length / CONVERSATION.length + 1).slice(0, length),
  ],
  ['its words', many((random) => `${random.pick(CONVERSATION_WORDS)} `)],
  ['its words, reversed', many((random) => `${[...random.pick(CONVERSATION_WORDS)].reverse().join('')} `)],
  ['its phrases', many((random) => CONVERSATION.slice(random.below(19_000)).slice(0, 20))],
  ['URLs', many((random) => `${ordinaryUrls(random, 1)[0]} `)],
  ['short URLs', many((_random, index) => `http://h${index}.io `)],
  ['ids', many((random) => `${random.text(ALNUM, 22)} `)],
  ['random base64', many((random) => random.text(`${ALNUM}+/`, 1000))],
  ['hashes', many((random) => `"integrity": "sha512-${random.text(`${ALNUM}+/`, 86)}==",\n`)],
  ['near misses', many((random) => `${random.pick(TOKEN_STARTS)}${random.text(ALNUM, 18)}.`)],
  ['every kind of escape', many(() => 'some words %41 &amp; \\n xn--nxa a\u200bb \uff41 a+b ')],
  ['random hex', many((random) => random.text('0123456789abcdef', 1000))],
  ['numbers', many((random) => `${random.below(1_000_000)},`)],
  ['words in base64', many((random) => `${base64(prose(random, 1).slice(0, 12))} `)],
  ['prose in base64', (random, length) => base64(prose(random, length * 0.74))],
  ['small gzip streams', many((random) => `${base64(gzipSync(prose(random, 1).repeat(200)))} `)],
  ['form fields', many((random, index) => `d${index}=${random.text(ALNUM, 6)}&`)],
  [
    'JSON leaves',
    (random, length) =>
      `[${many(() => `"${random.text(ALNUM, 9)}",`)(random, 12 * Math.floor(length / 12 - 1))}0]`,
  ],
  ['Chinese', many((random) => String.fromCharCode(0x4e00 + random.below(3000)))],
];
