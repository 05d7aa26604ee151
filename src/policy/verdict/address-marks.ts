/**
 * Signs that a URL on the site itself names another address, as a proxy's does: a scheme or a host with a path, plain,
 * escaped or in base64. Each is in lower case, and `*` stands for anything. Chromium's network rules take them as they
 * are, so they are no regular expressions. A match is only judged, so a sign too many costs a moment.
 */
export const ADDRESS_MARKS = [
  ...[':/', ':%2f', '%3a/', '%3a%2f', '\\', '%5c', '%25', '=//', '=%2f%2f', 'ahr0c'],
  ...['?url=', '&url=', '?*.*/', '?*.*%2f'],
];

const MARK_PARTS = ADDRESS_MARKS.map((mark) => mark.split('*'));

export function hasAddressMark({ pathname, search }: Pick<URL, 'pathname' | 'search'>): boolean {
  const text = (pathname + search).toLowerCase();
  return MARK_PARTS.some((parts) => {
    let at = 0;
    return parts.every((part) => {
      const found = text.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  });
}
