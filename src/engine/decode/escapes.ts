/// <reference path="./punycode.d.ts" />
import { decodeHTML } from 'entities/decode';
import { decode as decodePunycode } from 'punycode/punycode.es6.js';
import { LIMITS } from '../limits';
import { revealInvisible } from './invisible';

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

function bytesOfHexEscapes(run: string, width: number): Uint8Array {
  return Uint8Array.from({ length: run.length / width }, (_unused, i) =>
    Number.parseInt(run.slice((i + 1) * width - 2, (i + 1) * width), 16),
  );
}

/** UTF-8 where that is valid, and otherwise Latin-1, as JavaScript's `escape` writes it. */
function textOfBytes(bytes: Uint8Array): string {
  const text = utf8.decode(bytes);
  const broken = text.split('\uFFFD').length - 1;
  const mostlyValid = broken * 2 < text.length && /[^\0-\x7f\uFFFD]/.test(text);
  return broken === 0 || mostlyValid ? text : Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

/** The second byte of a character may stand unescaped. */
const GBK_RUN = /(?:%[89a-f][\da-f](?:%[4-9a-f][\da-f]|[@-~])?)+/gi;
let gbk: TextDecoder | undefined;

/** Older Chinese sites escape GBK. Latin-1 and damaged UTF-8 can pass for it, and are left as they are. */
function decodeGbk(run: string, at: number, whole: string): string {
  if (!/%[89a-f].%[89a-f]/i.test(run)) return run;
  const bytes = Uint8Array.from(run.match(/%..|./g) ?? [], (byte) =>
    byte.length > 1 ? Number.parseInt(byte.slice(1), 16) : byte.charCodeAt(0),
  );
  const asUtf8 = utf8.decode(bytes);
  if (asUtf8.split('\uFFFD').length <= asUtf8.split(/[\u0800-\ufffc]/).length) return run;
  gbk ??= new TextDecoder('gbk');
  const text = gbk.decode(bytes);
  const escapes = run.split('%').length - 1;
  const isInWord = escapes < 4 && /(?<!%.?)[a-z]$/i.test(whole.slice(Math.max(0, at - 3), at));
  return isInWord || /[^\p{sc=Han}\u3000-\u303f\uff00-\uffef·“”]/u.test(text) ? run : text;
}

/** Never fails: one malformed escape must not keep the others from being read. */
export function decodePercent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text
      .replace(GBK_RUN, decodeGbk)
      .replace(/(?:%[0-9a-f]{2})+|%u([0-9a-f]{4})/gi, (run, unit?: string) =>
        unit ? String.fromCharCode(Number.parseInt(unit, 16)) : textOfBytes(bytesOfHexEscapes(run, 3)),
      );
  }
}

const SHORT_ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

function decodeBackslashes(text: string): string {
  return text.replace(
    /(?:\\x[0-9a-fA-F]{2})+|\\u([0-9a-fA-F]{4})|\\u\{([0-9a-fA-F]{1,5})\}|\\U000([0-9a-fA-F]{5})|\\([0-3][0-7]{2})|\\([nrt"'/\\])/g,
    (run, unit?: string, braced?: string, long?: string, octal?: string, short?: string) => {
      const hex = unit ?? braced ?? long;
      if (hex) return String.fromCodePoint(Number.parseInt(hex, 16));
      if (octal) return String.fromCharCode(Number.parseInt(octal, 8));
      return short ? (SHORT_ESCAPES[short] ?? short) : textOfBytes(bytesOfHexEscapes(run, 4));
    },
  );
}

function decodeLabels(text: string): string {
  return text.replace(/xn--([a-z0-9_-]{1,250})/gi, (label, encoded: string) => {
    try {
      return decodePunycode(encoded);
    } catch {
      return label;
    }
  });
}

const NOT_ASCII = /[^\0-\x7f]/;

const ESCAPES: readonly [name: string, sign: RegExp, decode: (text: string) => string][] = [
  ['percent', /%/, decodePercent],
  ['HTML escapes', /&(?:#|[a-zA-Z]{2,8};)/, decodeHTML],
  ['JSON escapes', /\\/, decodeBackslashes],
  ['punycode', /xn--/i, decodeLabels],
  ['invisible characters', NOT_ASCII, revealInvisible],
  [
    'look-alike letters',
    /[\u2460-\u24ff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\ud835]/,
    (text) => text.normalize('NFKC'),
  ],
];

/** Undoes the outermost kind of escape in the whole text. One kind at a time keeps the layers a chain. */
export function unescapeOnce(text: string): { name: string; text: string } | undefined {
  for (const [name, sign, decode] of ESCAPES) {
    if (!sign.test(text)) continue;
    const decoded = decode(text);
    if (decoded !== text) return { name, text: decoded };
  }
  return undefined;
}

/** The text under all its escapes, as far as an inspection follows them. */
export function unescapeFully(text: string, depth: number = LIMITS.decodingDepth): string {
  const next = depth > 0 ? unescapeOnce(text) : undefined;
  return next ? unescapeFully(next.text, depth - 1) : text;
}
