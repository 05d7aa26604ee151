import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';

const PAGES = ['.', 'docs'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);
const PROJECT_PATH = /^(?:docs|entrypoints|integrations|public|rules|scripts|src|test|\.github)\/\S*$/;

const tokensOf = (page) => new MarkdownIt({ html: true }).parse(readFileSync(page, 'utf8'), {});
const inlineOf = (page) => tokensOf(page).flatMap((token) => token.children ?? []);

/** The ids that GitHub gives to a page's headings. */
function anchorsOf(page) {
  const tokens = tokensOf(page);
  return tokens
    .filter((_token, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

/** The relative links and pictures of a page, with their paths from the project's root. */
function linksOf(page) {
  return inlineOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [path, anchor] = target.split('#');
      return { target, anchor, file: path ? join(dirname(page), path) : page };
    });
}

describe.each(PAGES)('%s', (page) => {
  it('links only to files and headings that exist', () => {
    const broken = linksOf(page).filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
    );
    expect(broken.map(({ target }) => target)).toEqual([]);
  });

  it('names only source files that exist', () => {
    const named = inlineOf(page)
      .filter(({ type, content }) => type === 'code_inline' && PROJECT_PATH.test(content))
      .map(({ content }) => content);
    expect(named.filter((path) => !existsSync(path))).toEqual([]);
  });
});

it('the README links to every page', () => {
  const linked = ['README.md', ...linksOf('README.md').map(({ file }) => file)];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});

// The glossary's bold words are its entries, and the store text's are the stores' own fields.
it.each(
  PAGES.filter((page) =>
    /getting-started|use|broken-site|options|apps|gate|managed|proxy|threat|permissions/.test(page),
  ),
)('%s puts in bold only labels that the extension shows', (page) => {
  const labels = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('messages.json'))
    .flatMap((path) => Object.values(JSON.parse(readFileSync(join('src', path), 'utf8'))));
  const tokens = inlineOf(page);
  const bold = tokens.filter((_token, index) => tokens[index - 1]?.type === 'strong_open');
  expect(bold.map(({ content }) => content).filter((text) => !labels.includes(text))).toEqual([]);
});
