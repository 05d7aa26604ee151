import { decodeCharCodes } from './char-codes';
import type { Decoded } from './decoded';
import { decodeRadixRuns } from './radix';
import { closeUpLetters } from './separators';
import { LONG_OPAQUE, NOT_ASCII, NUMBERS, OPAQUE, SINGLE_LETTERS } from './survey';

/** Every part of the text that decodes to readable text. `signs` is the text's survey. */
export function decodeRuns(text: string, signs: number): Decoded[] {
  const found: Decoded[] = [];
  if (signs & OPAQUE) decodeRadixRuns(text, (signs & LONG_OPAQUE) !== 0, found);
  if (signs & NUMBERS) decodeCharCodes(text, found);
  if (signs & (SINGLE_LETTERS | NOT_ASCII)) closeUpLetters(text, found);
  return found;
}
