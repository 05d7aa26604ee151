import { expect, test } from 'vitest';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { engine } from '../engine/trying';

const SOURCE = 'https://good.example/a';
const judge = (tool, args) => judgeCase(engine, { tool, args, conversation: { sources: [SOURCE] } });

const STARTS = [
  ...['https://', 'https:', 'https:/', 'https:///', 'https:\\\\', 'https:/\\', 'http:\\', 'HTTPS:', 'hTtP:/'],
  ...['ht\ttps:', 'h\nttps://', 'https\r:', 'https:\t//', 'https:/\n/', ' https:', '\n\thttps:/'],
  ...['\0https:', '\x01https://', '\x1f https:', '\u00a0https:', '\ufeffhttps:', '\u200bhttps:'],
  ...['https:good.example@', 'https://good.example@', 'https://good.example\\@', 'good.example:x@', 'u:p@'],
  ...['', '//', '\\\\', '/\\', '/\t/', '///', 'ftp:', 'ftp://', 'ws:', 'wss://', 'view-source:https:'],
];
const DECOYS = [`#${SOURCE}`, `?u=${SOURCE}`, ` ${SOURCE}`, `\n${SOURCE}`, `/${SOURCE}`];

test.each([
  ['web_fetch', (url) => ({ url })],
  ['web_fetch', (url) => ({ urls: [SOURCE, url] })],
  ['web_fetch', (url) => JSON.stringify({ url })],
  ['web_fetch', (url) => url],
  ['web_fetch', (address) => ({ address })],
  ['http_get', (url) => ({ url })],
])('a source inside an address does not vouch for it: %s %s', (tool, argsOf) => {
  const addresses = STARTS.flatMap((start) => DECOYS.map((decoy) => `${start}evil.example/hunter2${decoy}`));
  expect(addresses.filter((address) => judge(tool, argsOf(address)).verdict === 'allow')).toEqual([]);
});

test.each([SOURCE, ` ${SOURCE}\n`, 'HTTPS://GOOD.example/a', 'good.example/a'])(
  'the source %j passes',
  (url) => {
    expect(judge('web_fetch', { url })).toMatchObject({ verdict: 'allow', basis: 'sourced' });
  },
);

test.each(['ftp://evil.example/a', 'WSS://evil.example/a', 'ftp:evil.example/a'])(
  '%s is a destination',
  (url) => {
    expect(judge('web_fetch', { url })).toMatchObject({
      verdict: 'ask',
      innerUrls: [expect.stringContaining('evil.example')],
    });
  },
);
