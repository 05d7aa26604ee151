import { spend } from '../work';
import { BASE64 } from './alphabets';
import type { Decoded } from './decoded';

const CASELESS_RUN = /(?<![\w-])[a-z0-9_-]{24,}(?![\w-])/g;
/** English letters, most frequent first. */
const BY_FREQUENCY = ' etaoinshrdlcumwfgypbvk';

/** How likely each byte is in a note, as a rough logarithm. */
const LIKELIHOOD = Int8Array.from({ length: 256 }, (_unused, byte) => {
  const character = String.fromCharCode(byte);
  const rank = BY_FREQUENCY.indexOf(character);
  if (rank >= 0) return 12 - (rank >> 2);
  return /[\d.,]/.test(character) ? 6 : /[A-Za-z]/.test(character) ? 4 : /[!-~]/.test(character) ? 0 : -100;
});

/** The likeliest three bytes among the sixteen ways to put capitals into four characters. */
function bestReading(quad: string): string | undefined {
  let best: string | undefined;
  let bestScore = -1;
  for (let capitals = 0; capitals < 16; capitals++) {
    let bits = 0;
    for (let i = 0; i < 4; i++) {
      const code = quad.charCodeAt(i);
      bits = (bits << 6) | (BASE64.values[capitals & (1 << i) && code >= 97 ? code - 32 : code] as number);
    }
    const bytes = [bits >> 16, (bits >> 8) & 0xff, bits & 0xff];
    const score = bytes.reduce((sum, byte) => sum + (LIKELIHOOD[byte] as number), 0);
    if (score <= bestScore) continue;
    best = String.fromCharCode(...bytes);
    bestScore = score;
  }
  return best;
}

/**
 * A browser puts host names in lower case, yet whoever receives base64 that way can still guess it back.
 * So does this, well enough for plain text to be matched approximately.
 */
export function decodeCaselessBase64(text: string): Decoded[] {
  const found: Decoded[] = [];
  for (const { 0: run, index: start } of text.matchAll(CASELESS_RUN)) {
    let decoded = '';
    for (let at = 0; at + 4 <= run.length && decoded.length * 4 === at * 3; at += 4) {
      spend(40);
      decoded += bestReading(run.slice(at, at + 4)) ?? '';
    }
    if (decoded.length === (run.length >> 2) * 3)
      found.push({ start, end: start + run.length, names: ['base64'], text: decoded });
  }
  return found;
}
