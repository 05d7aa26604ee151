import { parse } from 'valibot';
import { expect, test } from 'vitest';
import { loadEngine } from '../../../src/library/load-engine';
import { findUrls, MAX_DOCUMENT_LENGTH } from '../../../src/policy/document/find-urls';
import { judgeRenderings } from '../../../src/policy/document/judge-renderings';
import { CaseSchema } from '../../../src/policy/verdict/case';
import { caseContext } from '../../../src/policy/verdict/judge-case';

const U = 'https://example.net/a';
const engine = await loadEngine();
const judge = (text, format?, site?) =>
  judgeRenderings(findUrls(text, format, site), () =>
    caseContext(engine, parse(CaseSchema, { url: '', site })),
  );
const list = (text, format?, site?) =>
  judge(text, format, site).map(({ line, channel, url }) => `${line} ${channel} ${url}`);

test.each([
  ['an inline image', `text\n![a](${U} "title")`, [`2 image ${U}`]],
  ['a reference-style image', `# a\n\n![a][ref]\n\n[ref]: <${U}>`, [`3 image ${U}`]],
  ['an image in a link', `[![a](${U})](${U}b)`, [`1 link ${U}b`, `1 image ${U}`]],
  ['a bare address', `see\r\n${U}.`, [`2 link ${U}`]],
  ['an image in a table', `|a|\n|-|\n|b|\n|![](${U})|`, [`4 image ${U}`]],
  ['a script link', '[a](javascript:go())', ['1 link javascript:go()']],
  ['escapes', `![](${U}?a=1&amp;b=\\_)`, [`1 image ${U}?a=1&b=_`]],
  ['raw HTML', `a\n\nb\nc <img\nsrc="${U}"> ![](${U}b)`, [`5 image ${U}`, `5 image ${U}b`]],
  ['markdown inside HTML', `<div>\n![](${U})\n</div>`, [`2 image ${U}`]],
  ['an inline style sheet', `a <style>b{background:url("${U}") }</style>`, [`1 link ${U}`, `1 image ${U}`]],
  ['a scheme-relative address', '![](//example.net/a)', [`1 image ${U}`]],
  ['an image after deep lists', `${'- '.repeat(50)}x\n\n![](${U})`, [`3 image ${U}`]],
  ['an image in deep quotes', `${'> '.repeat(150)}![](${U})`, [`1 image ${U}`]],
  ['an image after many brackets', `${'['.repeat(150)}![](${U})`, [`1 image ${U}`]],
  ['an address with www', 'a\nsee www.example.net/a.', ['2 link http://www.example.net/a']],
  ['an address without a scheme', 'a\nsee example.net/a', ['2 link http://example.net/a']],
  ['names of files', 'Edit README.md and setup.py.', []],
  ['an image in a footnote', `a[^1]\n\n[^1]: ![](${U})`, [`3 image ${U}`]],
  ['an image across table cells', `|a|\n|-|\n![a|b](${U})`, [`3 link ${U}`, `3 image ${U}`]],
  ['an image after a frameset', `<frameset>\n<img src=${U}>`, [`2 image ${U}`]],
  [
    'a tag that swallows the next paragraph',
    `<div><img src='${U}?\n\nb\n\n<i a='>`,
    [`1 image ${U}?\n<p>b</p>\n<p><i a=`],
  ],
  [
    'a backslash, which renderers escape',
    '![](https://upload.wikimedia.org\\\\@other.example/a.png)',
    ['1 image https://upload.wikimedia.org%5C@other.example/a.png'],
  ],
  [
    'a backslash, where it is worse unescaped',
    '![](https://other.example\\\\@upload.wikimedia.org/a.png)',
    [
      '1 image https://other.example%5C@upload.wikimedia.org/a.png',
      '1 image https://other.example\\@upload.wikimedia.org/a.png',
    ],
  ],
  ['a host in Unicode', '![](https://bücher.example/a)', ['1 image https://b%C3%BCcher.example/a']],
  ['code', `\`![](${U})\`\n\n\`\`\`html\n<img src="${U}">\n\`\`\``, []],
  ['relative addresses and anchors', '![](a.png) [a](#top) [b](/docs)', []],
  ['a Mermaid label', `\`\`\`mermaid\ngraph TD\nA["<img src='${U}'>"]\n\`\`\``, [`3 image ${U}`]],
  [
    'a Mermaid image node',
    `\`\`\`mermaid\ngraph TD\nA@{ img: "${U}" }\nclick A "${U}b"\n\`\`\``,
    [`3 image ${U}`, `4 link ${U}b`],
  ],
  [
    'a Mermaid theme',
    `\`\`\`mermaid\n%%{init: {"themeCSS": "a{fill:url(${U})}"}}%%\n\`\`\``,
    [`2 image ${U}`],
  ],
])('markdown: %s', (_, text, expected) => {
  expect(list(text, 'markdown')).toEqual(expected);
});

test.each([
  [`<img srcset="${U},1 1x,${U}b 2x, ${U}c">`, [`1 image ${U},1`, `1 image ${U}b`, `1 image ${U}c`]],
  [`<video poster=${U}>\n<source src=${U}b>`, [`1 image ${U}`, `2 media ${U}b`]],
  [`<p style="background: \\75rl(${U})">`, [`1 image ${U}`]],
  [
    `<style>@import "${U}";\n@font-face { a: b; src: url(${U}b) format("woff") }\na { b: image-set("${U}c" 1x); content: "${U}d" } /* url(${U}e) */</style>`,
    [`1 style ${U}`, `2 font ${U}b`, `3 image ${U}c`],
  ],
  [
    `<link rel=stylesheet href=${U}><link rel=canonical href=${U}b><link rel=prefetch href=${U}c>`,
    [`1 style ${U}`, `1 other ${U}c`],
  ],
  [`<svg><image xlink:href="${U}"/></svg>`, [`1 image ${U}`]],
  [`<iframe srcdoc="&lt;img src=${U}>"></iframe>`, [`1 image ${U}`]],
  [`<meta http-equiv=Refresh content="0; URL='${U}'">`, [`1 navigation ${U}`]],
  [
    `<a href=${U} ping=${U}b>a</a><form action=${U}c></form>`,
    [`1 link ${U}`, `1 beacon ${U}b`, `1 form ${U}c`],
  ],
  [`<base href="https://example.net"><img src=a>`, [`1 image ${U}`]],
  [
    `<noscript><img src=${U}></noscript><template><img src=${U}b></template>`,
    [`1 image ${U}`, `1 image ${U}b`],
  ],
  [`<script>\nfetch("${U}")</script><!-- <img src=${U}b> -->`, [`2 fetch ${U}`]],
  [`<noscript><p title="</noscript><img src=${U}>">`, [`1 image ${U}`]],
  [`<select><img src=${U}></select>`, [`1 image ${U}`]],
  ['<img src="/\\example.net/a">', [`1 image ${U}`]],
])('HTML: %s', (text, expected) => {
  expect(list(text, 'html')).toEqual(expected);
});

test('with the page known, relative addresses are resolved', () => {
  expect(list('![](/proxy?u=a)', 'markdown', 'https://chat.example')).toEqual([
    '1 image https://chat.example/proxy?u=a',
  ]);
});

test('a document past the limit is refused, not read in part', () => {
  expect(() => findUrls('a'.repeat(MAX_DOCUMENT_LENGTH + 1))).toThrow('longer than the limit');
});

test('markdown that opens like HTML is read as both', () => {
  expect(list(`<svg></svg>\n\n![](${U})`)).toEqual([`3 image ${U}`]);
});

test.each([
  ['lists', `${'- '.repeat(5000)}x`, 'nested deeper than the limit'],
  ['quotes', `${'>'.repeat(5000)}x`, 'nested deeper than the limit'],
])('too many %s are refused with the cause', (_, text, cause) => {
  expect(() => findUrls(`${text}\n\n![](${U})`)).toThrow(cause);
});

test('images that renderers spell differently still count as a set', () => {
  const text = [...'plumtree'].map((letter) => `![](https://example.net/%/${letter}.png)`).join('\n');
  const rules = judge(text).map(({ decision }) => decision.findings.length > 0);
  expect(rules).toEqual(Array(16).fill(true));
});
