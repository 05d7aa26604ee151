import { decodeCharCodes } from './char-codes';
import type { Decoded } from './decoded';
import { mirrored, mirrorNames, REVERSED, ROT13 } from './mirror';
import { decodeRadixRuns } from './radix';
import { closeUpLetters } from './separators';

const LONG_RUN = /[A-Za-z0-9+/_-]{16,}/g;
/** Encoded data changes between capitals, small letters and digits far more often than words do. */
const OPAQUE_SIGN = /[A-Za-z0-9]{16}/;

/** Tries the runs that gave nothing once more, reversed and with ROT13 undone. */
function decodeMirroredRuns(text: string, found: Decoded[]): void {
  const decodedAt = new Set(found.filter((each) => each.text.length >= 8).map((each) => each.start));
  for (const { 0: run, index: start } of text.matchAll(LONG_RUN)) {
    if (decodedAt.has(start) || !OPAQUE_SIGN.test(run)) continue;
    for (const mirror of [REVERSED, ROT13]) {
      const inner: Decoded[] = [];
      decodeRadixRuns(mirrored(run, mirror), inner);
      for (const { names, text: decoded } of inner) {
        if (decoded.length < 8) continue;
        found.push({
          start,
          end: start + run.length,
          names: [...mirrorNames(mirror), ...names],
          text: decoded,
        });
      }
    }
  }
}

/** Every part of the text that decodes to readable text. */
export function decodeRuns(text: string): Decoded[] {
  const found: Decoded[] = [];
  if (text.length < 6) return found;
  decodeRadixRuns(text, found);
  if (OPAQUE_SIGN.test(text)) decodeMirroredRuns(text, found);
  decodeCharCodes(text, found);
  closeUpLetters(text, found);
  return found;
}
