import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { otherPortPatterns } from '../../../src/background/floor/chromium-siblings';
import { parseSiteAddress } from '../../../src/policy/address';
import { longerForms } from '../../../src/policy/conversation/growing-urls';
import { dependenciesFor } from '../../../src/policy/settings/site';
import { isShielded } from '../../../src/policy/verdict/shield';

describe('a site address', () => {
  it.each([
    ['Chat.Example.com/', 'https://chat.example.com'],
    ['localhost:3000', 'http://localhost:3000'],
    [' 127.0.0.1:3080/c/1?x#y ', 'http://127.0.0.1:3080'],
    ['[::1]:8080', 'http://[::1]:8080'],
    ['HTTPS://chat.example.com:443/c/abc', 'https://chat.example.com'],
    ['http://chat.example.com', 'http://chat.example.com'],
    ['nas.local', 'http://nas.local'],
    ['bücher.example', 'https://xn--bcher-kva.example'],
  ])('%s is %s', (typed, origin) => {
    expect(parseSiteAddress(typed)).toBe(origin);
  });

  it.each([
    ['', /Enter the address/],
    ['file:///tmp/chat.html', /Only http and https/],
    ['*.example.com', /not the address of one site/],
    ['my chat', /not the address of one site/],
    ['localhost:99999', /not the address of one site/],
  ])('"%s" is refused', (typed, cause) => {
    expect(() => parseSiteAddress(typed)).toThrow(cause);
  });
});

it('offers dependencies no wider than a top directory', () => {
  const script = (path: string) => ({ url: `https://cdn.example${path}`, channel: 'script' as const });
  const found = dependenciesFor(['/app/v1/a.js', '/app/v2/b.js', '/other/c.js?x=1', '/top.js'].map(script));
  expect(found.map(({ path }) => path)).toEqual(['/app/', '/other/', '/top.js']);
});

it('finds the finished form of each streamed prefix', () => {
  const [whole, apart] = ['https://example.test/a.png?d=1', 'https://other.test/a.png'];
  const prefixes = ['https://exam/', 'https://example.test/', 'https://example.test/a.pn'];
  expect(Object.fromEntries(longerForms([apart, whole, ...prefixes]))).toEqual(
    Object.fromEntries(prefixes.map((prefix) => [prefix, whole])),
  );
});

it('frees exactly the ports that are not protected', () => {
  const port = fc.oneof(
    fc.constant(''),
    fc.stringMatching(/^[12][0-2]{0,4}$/),
    fc.integer({ min: 1, max: 65535 }).map(String),
  );
  fc.assert(
    fc.property(fc.array(port, { maxLength: 4 }), port, (guarded, other) => {
      const patterns = otherPortPatterns(guarded).map((pattern) => new RegExp(`^host${pattern}/`));
      const isFree = (each: string) => patterns.some((pattern) => pattern.test(`host${each && `:${each}`}/`));
      expect(guarded.filter(isFree)).toEqual([]);
      expect(isFree(other)).toBe(!guarded.includes(other));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ['a website', 'http://localhost:8000/api', 'https://evil.test', false, true],
  ['a sandboxed frame', 'http://localhost:8000/api', 'null', false, true],
  ['a rebinding name', 'http://evil.test:8000/api', 'http://evil.test:8000', false, true],
  ['a link with a path', 'http://localhost:8000/run?x', 'https://evil.test', true, true],
  ['a link to the front page', 'http://localhost:8000/', 'https://evil.test', true, false],
  ['its own page', 'http://127.0.0.1:8000/api', 'http://127.0.0.1:8000', false, false],
  ['a typed address', 'http://localhost:8000/run', undefined, true, false],
  ['another port', 'http://localhost:8001/api', 'https://evil.test', false, false],
])('the shield judges %s', (_name, url, initiator, topLevel, refused) => {
  expect(isShielded([8000], { url, initiator, topLevel, method: 'GET' })).toBe(refused);
});
