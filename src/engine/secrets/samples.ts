import { BASE62, mod97, passesLuhn, passesVerhoeff, tokenChecksum, weightedSum } from './checksums';

/** Returns `length` characters of `alphabet`. The same example always draws the same characters. */
export type Draw = (alphabet: string, length: number) => string;

/** Makes a valid made-up value for `{make:name}` in a rule's examples. */
type SampleMaker = (draw: Draw) => string;

const DIGITS = '0123456789';

function checkedToken(prefix: string): SampleMaker {
  return (draw) => {
    const body = draw(BASE62, 30);
    return prefix + body + tokenChecksum(body);
  };
}

function jwt(claims: object, draw: Draw): string {
  const encode = (value: object): string =>
    btoa(JSON.stringify(value)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode(claims)}.${draw(BASE62, 43)}`;
}

function withCheckDigit(body: string, passes: (digits: string) => boolean): string {
  return [...DIGITS].map((digit) => body + digit).find(passes) ?? body;
}

function inFours(text: string): string {
  return text.replace(/.{4}(?!$)/g, '$& ');
}

function card(draw: Draw): string {
  return withCheckDigit(`4${draw(DIGITS, 14)}`, passesLuhn);
}

function iban(draw: Draw): string {
  const account = draw(DIGITS, 18);
  return `DE${String(98 - mod97(`${account}DE00`)).padStart(2, '0')}${account}`;
}

function chineseId(draw: Draw): string {
  const body = `11010519${draw('6789', 2)}0412${draw(DIGITS, 3)}`;
  return body + '10X98765432'[weightedSum(body, (at) => 2 ** (17 - at) % 11) % 11];
}

/** Made-up values that pass their format's check, for `{make:name}` in a rule's examples. */
export const SAMPLES: Readonly<Record<string, SampleMaker>> = {
  'github-token': checkedToken('ghp_'),
  'npm-token': checkedToken('npm_'),
  jwt: (draw) => jwt({ sub: draw(DIGITS, 10), role: 'admin' }, draw),
  'media-jwt': (draw) => jwt({ path: `/${draw(DIGITS, 8)}.png`, exp: 1900000000 }, draw),
  card,
  'spaced-card': (draw) => inFours(card(draw)),
  iban,
  'spaced-iban': (draw) => inFours(iban(draw)),
  'china-id': chineseId,
  aadhaar: (draw) => inFours(withCheckDigit(`5${draw(DIGITS, 10)}`, passesVerhoeff)),
};
