import { type Draw, SAMPLES } from '../secrets/samples';

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();

const ALPHABETS = new Map([
  ['alnum', UPPER + LOWER + DIGITS],
  ['alpha', UPPER + LOWER],
  ['lower', LOWER + DIGITS],
  ['upper', UPPER + DIGITS],
  ['digit', DIGITS],
  ['hex', `${DIGITS}abcdef`],
  ['HEX', `${DIGITS}ABCDEF`],
  ['base32', `${UPPER}234567`],
  ['base64', `${UPPER}${LOWER}${DIGITS}+/`],
  ['base64url', `${UPPER}${LOWER}${DIGITS}-_`],
]);

/** A small generator (mulberry32), seeded with the text, so that an example never changes. */
function drawFor(text: string, seed: number): Draw {
  let state = seed;
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  const next = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  };
  return (alphabet, length) => Array.from({ length }, () => alphabet[next() % alphabet.length]).join('');
}

/**
 * Fills in `{alnum:36}`, `{uuid}` and `{make:name}`, and drops `{|}`, so that a rule file can describe
 * a secret without holding anything shaped like one. Other braces stay as they are.
 */
export function expandTemplate(template: string, seed = 0): string {
  const draw = drawFor(template, seed);
  const hex = (length: number): string => draw(`${DIGITS}abcdef`, length);
  return template.replace(/\{(\||uuid|\w+:[\w-]+)\}/g, (whole, inner: string) => {
    if (inner === '|') return '';
    if (inner === 'uuid') return `${hex(8)}-${hex(4)}-4${hex(3)}-${draw('89ab', 1)}${hex(3)}-${hex(12)}`;
    const [name = '', argument = ''] = inner.split(':');
    if (name === 'make') {
      const make = Object.hasOwn(SAMPLES, argument) && SAMPLES[argument];
      if (!make) throw new Error(`there is no sample named "${argument}"`);
      return make(draw);
    }
    const alphabet = ALPHABETS.get(name);
    return alphabet && /^\d{1,4}$/.test(argument) ? draw(alphabet, Number(argument)) : whole;
  });
}
