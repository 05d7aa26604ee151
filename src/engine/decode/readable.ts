/** Random bytes are readable this many times in a row at about one place in 50,000. */
const MIN_STRETCH = 12;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** States of a reader of UTF-8, besides 1 to 3, which count the continuation bytes that are still due. */
export const AT_START = 0;
/** Possibly in the middle of a character. */
export const ANYWHERE = 4;
const ANYWHERE_LATER = 5;
export const UNREADABLE = 6;

function nextState(state: number, byte: number): number {
  const continues = (byte & 0xc0) === 0x80;
  if (state > AT_START && state < ANYWHERE) return continues ? state - 1 : UNREADABLE;
  if (continues)
    return state === ANYWHERE ? ANYWHERE_LATER : state === ANYWHERE_LATER ? AT_START : UNREADABLE;
  if (byte < 0x7f) return byte >= 0x20 || byte === 9 || byte === 10 || byte === 13 ? AT_START : UNREADABLE;
  return byte < 0xc2 || byte > 0xf4 ? UNREADABLE : byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
}

/** The next state, at `state << 8 | byte`. */
export const READ_STEPS = Uint8Array.from({ length: UNREADABLE << 8 }, (_unused, i) =>
  nextState(i >> 8, i & 0xff),
);

/** The length of the readable character at `at`, or 0: printable ASCII, white space or well-formed UTF-8. */
function characterLength(bytes: Uint8Array, at: number, end: number): number {
  let state = READ_STEPS[bytes[at] as number] as number;
  let length = 1;
  for (; state !== AT_START; length++) {
    if (state === UNREADABLE || at + length >= end) return 0;
    state = READ_STEPS[(state << 8) | (bytes[at + length] as number)] as number;
  }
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
export function utf16Text(bytes: Uint8Array, length: number): string | undefined {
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
