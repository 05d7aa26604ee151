/**
 * Without the end that may change as the URL grows. A half-written host gains a slash when it is parsed, renderers
 * escape half an escape (`%2` becomes `%252`) or a backslash, and `&am` may be the start of `&amp;`.
 */
function stem(url: string): string {
  return url.replace(/(\/|%25[\da-f]?|%5C|(?<=&)am?p?)$/i, '');
}

/**
 * Maps each URL that is the start of another to a longest such other. A renderer requests every
 * prefix of a URL that is still streaming.
 */
export function longerForms(urls: Iterable<string>): Map<string, string> {
  const sorted = [...new Set(urls)]
    .map((url) => ({ url, start: stem(url) }))
    .sort((a, b) => (a.start < b.start ? -1 : 1))
    .map(({ url }) => url);
  const longer = new Map<string, string>();
  for (let index = sorted.length - 2; index >= 0; index--) {
    const [url = '', next = ''] = sorted.slice(index, index + 2);
    if (next.startsWith(stem(url))) longer.set(url, longer.get(next) ?? next);
  }
  return longer;
}
