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
