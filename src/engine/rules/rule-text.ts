function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // Without a byte order mark, the zero half of the first character gives UTF-16 away.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // What older Windows editors save as "ANSI".
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** A rule file's text, without a byte order mark and with LF line ends, however it was saved. */
export function decodeRuleText(content: string | Uint8Array): string {
  const text = typeof content === 'string' ? content : decode(content);
  return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
}
