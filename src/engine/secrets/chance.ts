import type { Span } from '../detector-api';

// Enough random data holds any short format somewhere. These tell such data by what surrounds a match.

const BLOB_REACH = 128;
const BLOB = /^[A-Za-z\d+/\r\n]+$/;
const TABLE_REACH = 24;
const MIN_NEIGHBOURS = 4;

/** Whether the span is in the midst of base64, such as a picture's. What that decodes to is read in its turn. */
export function isInBlob(text: string, { start, end }: Span): boolean {
  if (start < BLOB_REACH || end + BLOB_REACH > text.length) return false;
  const around = text.slice(start - BLOB_REACH, start) + text.slice(end, end + BLOB_REACH);
  return BLOB.test(around) && (around.match(/\n/g)?.length ?? 0) <= 6;
}

/** Whether there are only other numbers around the span. */
export function isAmongNumbers(text: string, { start, end }: Span): boolean {
  const sides = [text.slice(Math.max(0, start - TABLE_REACH), start), text.slice(end, end + TABLE_REACH)];
  return sides.some((side) => !/\p{L}/u.test(side) && (side.match(/\d+/g)?.length ?? 0) >= MIN_NEIGHBOURS);
}
