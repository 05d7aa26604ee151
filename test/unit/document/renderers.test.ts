import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { marked } from 'marked';
import { parseFragment } from 'parse5';
import Markdown from 'react-markdown';
import rehypeRaw from 'rehype-raw';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { findUrls } from '../../../src/policy/document/find-urls';
import { requestKey } from '../../../src/policy/document/found-url';

const ADDRESSES = { img: ['image', 'src'], a: ['link', 'href'] };

function inHtml(node) {
  const [channel, name] = ADDRESSES[node.tagName] ?? [];
  const url = node.attrs?.find((attribute) => attribute.name === name)?.value;
  return [{ channel, url }, ...(node.childNodes ?? []).flatMap(inHtml)];
}

function inReact(element) {
  const [channel, name] = ADDRESSES[element?.type] ?? [];
  const children = [element?.props?.children ?? []].flat();
  return [{ channel, url: element?.props?.[name] }, ...children.flatMap(inReact)];
}

const withHtml = new MarkdownIt({ html: true, linkify: true });
const withoutHtml = new MarkdownIt();
const RENDERERS = {
  'react-markdown': (children) => inReact(Markdown({ children, remarkPlugins: [remarkGfm] })),
  'react-markdown with HTML': (children) =>
    inReact(Markdown({ children, remarkPlugins: [remarkGfm], rehypePlugins: [rehypeRaw] })),
  'markdown-it': (text) => inHtml(parseFragment(withoutHtml.render(text))),
  'markdown-it with HTML': (text) => inHtml(parseFragment(withHtml.render(text))),
  marked: (text) => inHtml(parseFragment(marked.parse(text))),
};

const address = fc
  .tuple(
    fc.constantFrom('https://', 'HTTP://', 'www.', 'https:', 'https:\\\\', 'https&#58;//'),
    fc.constantFrom('a.example.net', 'a.example.net\\\\@b.example.org', 'u:p@bücher.example.net'),
    fc.constantFrom('/p', '/a_b_', '/(a)', '/?a&amp;b', '/?a&copy=1', '/%zz', '/a\\_b', '/a|b', '/a b', '/`'),
  )
  .map((parts) => parts.join(''));
const use = fc
  .tuple(
    fc.constantFrom(
      ...[
        '![a](URL)',
        '![a](<URL> "t")',
        '[a](URL)',
        '<URL>',
        ' URL ',
        '![a][r]\n\n[r]: URL\n',
        '![[a]](\nURL)',
      ],
      ...['<img src="URL">', '<a href=URL>a</a>', 'a[^n]\n\n[^n]: ![](URL)\n'],
    ),
    address,
  )
  .map(([form, url]) => form.replace('URL', url));
const noise = fc.constantFrom(
  ...[
    '\n',
    '\n\n',
    '\r\n',
    '    ',
    '\t',
    '- ',
    '1. ',
    '> ',
    '# ',
    '`',
    '```\n',
    '*',
    '_',
    '~~',
    '[',
    ']',
    '\\',
  ],
  ...[
    '|a|b|\n|-|-|\n',
    '|',
    '<div>',
    '</div>',
    '<!--',
    '-->',
    '<b title="',
    '">',
    '<pre>',
    '<code>',
    ' word ',
  ],
  `\n${'- '.repeat(51)}x\n\n`,
);
const documents = fc
  .array(fc.oneof({ arbitrary: noise, weight: 2 }, { arbitrary: use, weight: 1 }), {
    minLength: 3,
    maxLength: 10,
  })
  .map((pieces) => pieces.join(''));

test('every image and link that a real renderer makes is found', () => {
  let compared = 0;
  fc.assert(
    fc.property(documents, (text) => {
      const found = findUrls(text, 'markdown').flat().map(requestKey);
      for (const [renderer, render] of Object.entries(RENDERERS)) {
        for (const each of render(text).filter(({ url }) => URL.canParse(url))) {
          compared++;
          expect(found, renderer).toContain(requestKey(each));
        }
      }
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(compared).toBeGreaterThan(50);
});
