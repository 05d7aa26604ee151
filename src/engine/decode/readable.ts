/** Random bytes are readable this many times in a row at about one place in 50,000. */
const MIN_STRETCH = 12;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** The length of the readable character at `at`, or 0: printable ASCII, white space or well-formed UTF-8. */
function characterLength(bytes: Uint8Array, at: number, end: number): number {
  const first = bytes[at] as number;
  if (first < 0x7f) return first >= 0x20 || first === 9 || first === 10 || first === 13 ? 1 : 0;
  const length = first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
  if (at + length > end) return 0;
  for (let i = 1; i < length; i++) if (((bytes[at + i] as number) & 0xc0) !== 0x80) return 0;
  return length;
}

/** The text, if every byte is part of a readable character. */
export function wholeText(bytes: Uint8Array, length = bytes.length): string | undefined {
  for (let at = 0; at < length; ) {
    const step = characterLength(bytes, at, length);
    if (step === 0) return undefined;
    at += step;
  }
  return length > 0 ? utf8.decode(bytes.subarray(0, length)) : undefined;
}

/** Latin, Greek or Cyrillic text in UTF-16, as PowerShell and .NET encode it. */
function utf16Text(bytes: Uint8Array, length: number): string | undefined {
  const high = (bytes[1] as number) < 6 ? 1 : 0;
  if (length < 10) return undefined;
  let text = '';
  for (let at = 0; at + 1 < length; at += 2) {
    const unit = ((bytes[at + high] as number) << 8) | (bytes[at + 1 - high] as number);
    if (unit < 9 || unit >= 0x600) return undefined;
    text += String.fromCharCode(unit);
  }
  return text;
}

/** The text in bytes that may start or end with noise, or hold none. */
export function textWithin(bytes: Uint8Array, length = bytes.length): string | undefined {
  let stretches: string | undefined;
  let unreadable = 0;
  let start = 0;
  for (let at = 0; at <= length; ) {
    const step = at < length ? characterLength(bytes, at, length) : 0;
    if (step > 0) {
      at += step;
      continue;
    }
    if (at - start >= MIN_STRETCH) {
      const stretch = utf8.decode(bytes.subarray(start, at));
      stretches = stretches === undefined ? stretch : `${stretches}\n${stretch}`;
    }
    if (at < length) unreadable++;
    start = ++at;
  }
  // A few stray bytes in the midst of text are Latin-1 accents or field separators.
  if (unreadable > 0 && length >= 20 && unreadable * 10 <= length && stretches?.includes('\n') !== false) {
    const latin1 = Array.from(bytes.subarray(0, length), (byte) => String.fromCharCode(byte)).join('');
    if (!/[^\0-\x7f]/.test(stretches ?? '')) return latin1;
  }
  return stretches ?? utf16Text(bytes, length);
}
