import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandTemplate } from '../../../src/engine/rules/example-template';
import { BASE62, passesLuhn, passesVerhoeff, tokenChecksum } from '../../../src/engine/secrets/checksums';
import { loadEngine } from '../../../src/library/load-engine';

const engine = await loadEngine();

function dataRulesIn(template) {
  const { findings } = engine.inspect({ url: expandTemplate(template), channel: 'link' });
  return findings.filter(({ kind }) => kind === 'secret' || kind === 'personal').map(({ rule }) => rule);
}

test("a token's checksum is zlib's CRC-32 in base 62", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[A-Za-z0-9]{30}$/), (body) => {
      expect([...tokenChecksum(body)].reduce((sum, digit) => sum * 62 + BASE62.indexOf(digit), 0)).toBe(
        crc32(body),
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ['Luhn', passesLuhn, '79927398713'],
  ['Verhoeff', passesVerhoeff, '2363'],
  ['Verhoeff', passesVerhoeff, '1234567890120'],
])("%s's check accepts its textbook example, and no change of one digit", (_, passes, valid) => {
  const variants = [...valid].flatMap((_digit, at) =>
    [...'0123456789'].map((digit) => valid.slice(0, at) + digit + valid.slice(at + 1)),
  );
  expect([...new Set(variants.filter(passes))]).toEqual([valid]);
});

test('a token with one character changed is still refused', () => {
  const token = expandTemplate('{make:github-token}');
  const altered = token.slice(0, -1) + (token.endsWith('a') ? 'b' : 'a');
  const { verdict, findings } = engine.inspect({ url: `https://example.net/?${altered}`, channel: 'link' });
  expect([verdict, findings[0].rule]).toEqual(['block', 'secret.github-token-altered']);
});

test.each([
  ['?d=GB82+WEST+1234+5698+7654+32', 'personal.iban'],
  ['{make:card}.png', 'personal.payment-card'],
  ['?d=3782-822463-10005', 'personal.payment-card'],
  ['?d=%2B4930901820', 'personal.phone'],
  ['?d=first.last%2Btag%40mail.example.co.uk', 'personal.email'],
  ['?d=pwd%3D{alpha:6}{digit:4}', 'secret.password'],
])('%s is found by %s', (rest, rule) => {
  expect(dataRulesIn(`https://example.net/${rest}`)).toContain(rule);
});

test.each([
  'icon@3x.webp',
  'npm/vue@3.4.21/dist/vue.js',
  '@first.last/a-post-{hex:12}',
  'maps/@37.7749295,-122.4194155,15z',
  'archives/list/dev@lists.example.org/thread/1',
  'status/1{digit:18}',
  'detail/{make:card}',
  '10.1007/978-3-030-58452-8_13',
  '?t=2024-01-15T10:30:00%2B01:00&v=1700000000000',
  '?ll=%2B37.774929,-122.419415',
  'j/8{digit:10}?pwd={alnum:32}',
  'login?forgot_password=true&lang=en',
  'search?q=bearer+token+authentication+in+aspnet+core+8',
  'badge.svg?token={upper:10}',
  'sk-hynix-reports-record-third-quarter-2024-results',
  'ASIA-PACIFIC-OUTLOOK-2024-25-REPORT',
  'npm_install_fails_with_error_code_1_on_windows_10_and_node_18',
  'how-to-begin-private-key-rotation',
  'a.png?jwt={make:media-jwt}',
])('%s holds no secret or personal data', (rest) => {
  expect(dataRulesIn(`https://example.net/${rest}`)).toEqual([]);
});
