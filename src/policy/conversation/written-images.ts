const IMAGE = /!\[[^[\]\n]*\]\(([^\s()]+)\)/g;

/** The addresses of the plain Markdown images that a piece of the model's text holds whole. */
export function writtenImages(text: string): string[] {
  return Array.from(text.matchAll(IMAGE), ([, url = '']) => url);
}
