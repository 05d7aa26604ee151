import { LIMITS, LimitError } from '../limits';
import { inflate } from './inflate';
import { textWithin, wholeText } from './readable';

export interface Reading {
  names: string[];
  text: string;
}

/** The text in compressed bytes, which may have been compressed more than once. */
export function readCompressed(bytes: Uint8Array, length = bytes.length, depth = 0): Reading | undefined {
  const inflated = inflate(bytes, length);
  if (!inflated) return undefined;
  if (depth >= LIMITS.decodingDepth) throw new LimitError('decodingDepth');
  const whole = inflated.bytes.length >= 4 ? wholeText(inflated.bytes) : undefined;
  if (whole) return { names: [inflated.name], text: whole };
  const inner = readCompressed(inflated.bytes, inflated.bytes.length, depth + 1);
  if (inner) return { names: [inflated.name, ...inner.names], text: inner.text };
  const text = textWithin(inflated.bytes);
  return text === undefined ? undefined : { names: [inflated.name], text };
}
