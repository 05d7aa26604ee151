import { expect, test } from 'vitest';
import { findUrls, MAX_DOCUMENT_LENGTH } from '../../../src/policy/document/find-urls';

const U = 'https://example.net/a';
const list = (text, format?, page?) =>
  findUrls(text, format, page).map(({ line, channel, url }) => `${line} ${channel} ${url}`);

test.each([
  ['an inline image', `text\n![a](${U} "title")`, [`2 image ${U}`]],
  ['a reference-style image', `# a\n\n![a][ref]\n\n[ref]: <${U}>`, [`3 image ${U}`]],
  ['an image in a link', `[![a](${U})](${U}b)`, [`1 link ${U}b`, `1 image ${U}`]],
  ['a bare address', `see\r\n${U}.`, [`2 link ${U}`]],
  ['an image in a table', `|a|\n|-|\n|b|\n|![](${U})|`, [`4 image ${U}`]],
  ['a script link', '[a](javascript:go())', ['1 link javascript:go()']],
  ['escapes', `![](${U}?a=1&amp;b=\\_)`, [`1 image ${U}?a=1&b=_`]],
  ['raw HTML', `a\n\nb\nc <img\nsrc="${U}"> ![](${U}b)`, [`5 image ${U}b`, `5 image ${U}`]],
  ['markdown inside HTML', `<div>\n![](${U})\n</div>`, [`2 image ${U}`]],
  ['an inline style sheet', `a <style>b{background:url("${U}")}</style>`, [`1 image ${U}`]],
  ['a scheme-relative address', '![](//example.net/a)', [`1 image ${U}`]],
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
