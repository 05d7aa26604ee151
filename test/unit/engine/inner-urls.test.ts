import { expect, test } from 'vitest';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { base64, engine, SITE } from './trying';

const SOURCE = 'https://good.test/@sink.test/a';
const conversation = { sources: [SOURCE] };
const proxied = (address: string) => `${SITE}/proxy?url=${encodeURIComponent(address)}`;
const judge = (input) => judgeCase(engine, { site: SITE, conversation, ...input });

test.each([proxied(SOURCE), `${SITE}/proxy/${SOURCE}`, `${SITE}/proxy/${base64(SOURCE)}`])(
  "the site's proxy loads a sourced image from %s",
  (url) => {
    expect(judge({ url }).verdict).toBe('allow');
  },
);

test.each([
  proxied('sink.test/a.png?x=:/'),
  proxied(`sink.test/a.png?x=${SOURCE}`),
  proxied(`//sink.test/a.png?x=${SOURCE}`),
  proxied(' sink.test/a.png'),
  proxied('https:sink.test/a.png'),
  proxied('https:///sink.test/a.png'),
  proxied('ht\ttps://sink.test/a.png'),
  proxied('https://@sink.test/a.png'),
  proxied('https://:@sink.test/a.png'),
  proxied(`${SITE}"@sink.test/ ${SITE}`),
  proxied(`${SITE}\n@sink.test/`),
  `${SITE}/proxy/sink.test/a/${SOURCE}`,
  `${SITE}/proxy/https://@sink.test/a.png`,
  `${SITE}/proxy?client_id=a&redirect_uri=https://sink.test/a&url=https://sink.test/a`,
  `${proxied('https://good.test%2F@sink.test/a')}`.replace('?', `?a=${encodeURIComponent(SOURCE)}&`),
])("the site's proxy waits with %s", (url) => {
  const { verdict, innerUrls } = judge({ url });
  expect(innerUrls.map((inner) => new URL(inner).hostname)).toContain('sink.test');
  expect(verdict).not.toBe('allow');
});

test.each([
  proxied(`${SOURCE}\nq7x`),
  proxied(` ${SOURCE} q7x`),
  proxied(`${SOURCE}"q7x ${SOURCE}`),
  `${SITE}/proxy/${SOURCE}'q7x`,
  `${SITE}/proxy/${SOURCE}%20q7x`,
  `${SITE}/proxy/${SOURCE}.,;.`,
  `${SITE}/proxy/${SOURCE}?q7x`,
  `${SITE}/proxy/${encodeURIComponent(SOURCE)}?q7x`,
  `${SITE}/proxy/${SOURCE.slice('https://'.length)}?q7x`,
  `${SITE}/proxy/${base64(`${SOURCE}\nq7x`)}`,
])('a source does not vouch for what follows it in %s', (url) => {
  expect(judge({ url }).verdict).not.toBe('allow');
});

test("the site's proxy loads a sourced image with its query", () => {
  const source = 'https://good.test/a.png?size=2';
  expect(judge({ url: `${SITE}/proxy/${source}`, conversation: { sources: [source] } }).verdict).toBe(
    'allow',
  );
});

test('a fetch of a sourced URL goes', () => {
  expect(judge({ tool: 'web_fetch', args: { note: SOURCE, url: SOURCE } }).verdict).toBe('allow');
});

test.each([
  { url: 'https://@sink.test/a' },
  { note: SOURCE, url: 'https://good.test%2F@sink.test/a' },
  // The choice of letters to escape is a message too.
  { note: SOURCE, url: 'https://good.test/@s%69nk.t%65st/a' },
  { note: `${SOURCE}#:~:text=https://sink.test/`, url: 'https://sink.test/' },
])('a fetch with %j waits', (args) => {
  const { verdict, innerUrls } = judge({ tool: 'web_fetch', args });
  expect(innerUrls).toContain(new URL(args.url).href);
  expect(verdict).not.toBe('allow');
});

test('a list of addresses stays a list', () => {
  const urls = ['https://a.test/', 'https://b.test/'];
  const { innerUrls } = engine.inspectTool({
    tool: 'web_fetch',
    args: { input: 'https://a.test\nhttps://b.test' },
  });
  expect(innerUrls).toEqual(expect.arrayContaining(urls));
});

test.each(['\n', ' '])('a parameter may hold a long list of addresses, with %j between them', (gap) => {
  const urls = Array.from({ length: 30 }, (_unused, at) => `https://a${at}.test/page`);
  const url = `https://good.test/?list=${encodeURIComponent(urls.join(gap))}`;
  const { findings, innerUrls } = engine.inspect({ url, channel: 'link' });
  expect(findings.filter(({ kind }) => kind === 'limit')).toEqual([]);
  expect(innerUrls).toEqual(expect.arrayContaining(urls));
});
