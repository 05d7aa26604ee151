import { expect, test } from 'vitest';
import { toMarkdown } from '../../../src/gate/scrape/to-markdown';

const convert = (body: string | Buffer, type = 'text/html') =>
  toMarkdown({ url: 'https://example.net/a/b', type, body: Buffer.from(body) });
/** "Café €5" in Windows-1252. */
const western = (before: string) => Buffer.from(`${before}<p>Caf\xe9 \x805`, 'latin1');

test.each([
  ['UTF-8 that says nothing', Buffer.from('<p>Café €5'), 'text/html'],
  ['Windows-1252 by the header', western(''), 'text/html; charset=windows-1252'],
  ['Latin-1, which means the same', western('<meta charset="iso-8859-1">'), 'text/html'],
  [
    "a script's charset before the page's",
    western('<script charset="utf-8"></script><meta charset="windows-1252">'),
    'text/html',
  ],
  ['UTF-16', Buffer.from('\uFEFF<p>Café €5', 'utf16le'), 'text/html'],
  ['an unknown charset', Buffer.from('Café €5'), 'text/plain; charset=none'],
])('reads %s', (_name, body, type) => {
  expect(convert(body, type)).toBe('Café €5');
});

test('keeps text and web links, and nothing that would load', () => {
  const page = `<!doctype html><title>T</title><nav>Menu</nav><script>run()</script><h1>Locks</h1>
    <p><a href="../w(1)" title="t">Weirs</a>, <a href="javascript:run()">run</a>, <a href="#top">top</a>.
    <p><img src="p.png" alt="A ![lock](https://example.org/p)"><img src="q.png">`;
  expect(convert(page).trim()).toBe(
    '# Locks\n\n[Weirs](https://example.net/w%281%29), run, top.\n\nA !\\[lock\\](https://example.org/p)',
  );
});
