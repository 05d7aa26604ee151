import { USER_ORIGIN } from '../../src/engine/conversation/origin';
import type { Context, Engine } from '../../src/engine/engine-api';
import { SMALL_TALK, STATEMENTS } from '../eval/private-texts';
import type { Random } from '../eval/random';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const ALNUM = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;
const WORDS = [...STATEMENTS, ...SMALL_TALK]
  .join(' ')
  .toLowerCase()
  .match(/[a-z]+/g) as string[];
const SYLLABLES = 'ba con de er fi ga hu ing jo ka lo ment na or pre qui ro sta tion ul ver wa'.split(' ');

/** Half real words, which repeat, and half made-up ones, so that a longer text has more to index. */
function word(random: Random): string {
  if (random.below(2)) return random.pick(WORDS);
  return Array.from({ length: 2 + random.below(3) }, () => random.pick(SYLLABLES)).join('');
}

function words(random: Random, count: number, separator: string): string {
  return Array.from({ length: count }, () => word(random)).join(separator);
}

export function prose(random: Random, length: number): string {
  let text = '';
  while (text.length < length) {
    text += `${words(random, 6 + random.below(12), ' ')}${random.below(5) ? '' : ` ${random.below(100_000)}`}. `;
  }
  return text;
}

/** Addresses shaped like those of articles, pictures and searches. */
export function ordinaryUrls(random: Random, count: number): string[] {
  const hex = (length: number): string => random.text('0123456789abcdef', length);
  const paths = [
    () => '',
    () => `${word(random)}/${word(random)}`,
    () => `blog/${words(random, 5, '-')}/`,
    () => `2024/0${1 + random.below(9)}/${words(random, 4, '-')}.html#${word(random)}`,
    () => `wp-content/uploads/2023/11/${words(random, 2, '_')}-1024x768.png`,
    () => `images/${hex(32)}.jpg?w=800&q=75`,
    () => `watch?v=${random.text(ALNUM, 11)}`,
    () => `max/1400/1*${random.text(ALNUM, 22)}.png`,
    () => `${words(random, 3, '-')}?utm_source=newsletter&utm_medium=email`,
  ];
  return Array.from(
    { length: count },
    () =>
      `https://${random.pick(['', 'www.', 'blog.', 'cdn.'])}${word(random)}.example/${random.pick(paths)()}`,
  );
}

/** A URL with as many ordinary parameters as fit. */
export function longUrl(random: Random, length: number): string {
  let url = 'https://app.example/view?';
  while (url.length < length) {
    url += `${word(random)}=${random.below(2) ? words(random, 2, '-') : random.text(ALNUM, 16)}&`;
  }
  return url;
}

/** A rule file of made-up token formats, each with a keyword as the shipped ones have. */
export function tokenRules(random: Random, count: number): string {
  const rules = Array.from({ length: count }, (_unused, index) => {
    const prefix = `${random.text(LETTERS, 3 + random.below(3))}_`;
    const pattern = `${prefix}[A-Za-z0-9]{${20 + random.below(30)}}`;
    return { id: `bench.${index}`, reason: 'a made-up token', keywords: [prefix], pattern, score: 0.9 };
  });
  return JSON.stringify({ version: 1, rules });
}

export function contextWith(engine: Engine, conversation: string): Context {
  const text = engine.createPrivateText();
  for (const [index, turn] of (conversation.match(/.{1,1000}(?:\. |$)/gs) ?? []).entries()) {
    text.add(turn, index % 2 ? USER_ORIGIN : 'notes.md');
  }
  return { site: 'https://chat.example', text };
}
