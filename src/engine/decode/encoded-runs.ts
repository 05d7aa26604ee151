import { spend } from '../work';
import { decodeCharCodes } from './char-codes';
import type { Decoded } from './decoded';
import { decodeRadixRuns } from './radix';
import { closeUpGroups, closeUpLetters } from './separators';
import { EVEN_GROUPS, LONG_OPAQUE, NOT_ASCII, NUMBERS, OPAQUE, SINGLE_LETTERS, survey } from './survey';

interface Decoder {
  sign: number;
  /** Its work for each character. */
  work: number;
  decode(text: string, signs: number, found: Decoded[]): void;
}

function runDecoder({ work, decode }: Decoder, text: string, signs: number, found: Decoded[]): void {
  spend(text.length * work);
  decode(text, signs, found);
}

const BLOCK = 2048;
/** A run may start this far before the block in which it shows its sign, or end this far after it. */
const MARGIN = 160;

/** Runs a decoder on those stretches of a long text that show its sign, so that one sign costs little. */
function decodeWhereSigned(
  text: string,
  blocks: readonly number[],
  decoder: Decoder,
  found: Decoded[],
): void {
  for (let first = 0; first < blocks.length; first++) {
    let signs = 0;
    let last = first;
    while ((blocks[last] ?? 0) & decoder.sign) signs |= blocks[last++] as number;
    if (last === first) continue;
    const offset = Math.max(0, first * BLOCK - MARGIN);
    const within: Decoded[] = [];
    runDecoder(decoder, text.slice(offset, last * BLOCK + MARGIN), signs, within);
    for (const run of within) found.push({ ...run, start: run.start + offset, end: run.end + offset });
    first = last;
  }
}

const RUN_DECODERS: readonly Decoder[] = [
  {
    sign: OPAQUE,
    work: 1,
    decode: (text, signs, found) => decodeRadixRuns(text, (signs & LONG_OPAQUE) !== 0, found),
  },
  { sign: NUMBERS, work: 3, decode: (text, _signs, found) => decodeCharCodes(text, found) },
  { sign: SINGLE_LETTERS | NOT_ASCII, work: 1, decode: (text, _signs, found) => closeUpLetters(text, found) },
  { sign: EVEN_GROUPS, work: 0.25, decode: (text, _signs, found) => closeUpGroups(text, found) },
];

/** A text with none of these holds no run. */
export const RUN_SIGNS = RUN_DECODERS.reduce((all, { sign }) => all | sign, 0);

/** Every part of the text that decodes to readable text. `signs` is the text's survey. */
export function decodeRuns(text: string, signs: number): Decoded[] {
  const found: Decoded[] = [];
  const blocks: number[] = [];
  for (let start = 0; text.length > 2 * BLOCK && start < text.length; start += BLOCK) {
    blocks.push(survey(text.slice(start, start + BLOCK + MARGIN)));
  }
  for (const decoder of RUN_DECODERS) {
    if (!(signs & decoder.sign)) continue;
    if (blocks.length > 0) decodeWhereSigned(text, blocks, decoder, found);
    else runDecoder(decoder, text, signs, found);
  }
  return found;
}
