let lastText: string | undefined;
let lastUrl: URL | undefined;

/** Parses an absolute URL. Several steps of one verdict ask about the same one, so they share the result. */
export function readUrl(text: string): Readonly<URL> | undefined {
  if (text === lastText) return lastUrl;
  lastText = text;
  try {
    lastUrl = new URL(text);
  } catch {
    lastUrl = undefined;
  }
  return lastUrl;
}

/** Without what a URL parser removes: leading spaces and control characters, and tabs and line ends anywhere. */
export function asParsed(address: string): string {
  return address.replace(/^[\p{Cc}\s]+|[\t\n\r]/gu, '');
}
