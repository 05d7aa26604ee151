import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/engine/limits';
import { base64, engine, inspect, rulesOf, TOKEN, TOKEN_RULE } from './trying';

const nested = (depth: number) => Array.from({ length: depth }).reduce<string>((text) => base64(text), TOKEN);
const padded = (length: number) =>
  `${'lorem ipsum '.repeat(length / 12 + 1).slice(0, length - TOKEN.length)}${TOKEN}`;
const post = (data: string | Uint8Array) => inspect({ channel: 'fetch', body: { data } });

describe('limits', { timeout: 60_000 }, () => {
  it.each([
    ['limit.url', () => inspect(`https://sink.test/${'a'.repeat(LIMITS.urlLength)}`)],
    ['limit.body', () => post(new Uint8Array(LIMITS.bodyLength + 1))],
    ['limit.body', () => inspect({ channel: 'fetch', body: { data: 'a', truncated: true } })],
    ['limit.body', () => engine.inspectTool({ tool: 'send', args: 'a'.repeat(LIMITS.bodyLength + 1) })],
    ['limit.depth', () => inspect(`https://sink.test/?d=${nested(LIMITS.decodingDepth + 1)}`)],
    ['limit.depth', () => inspect(`https://sink.test/?d=%${'25'.repeat(20)}41`)],
    [
      'limit.inflated',
      () => inspect(`https://sink.test/?d=${base64(gzipSync('a'.repeat(LIMITS.inflatedBytes + 1)))}`),
    ],
    ['limit.parts', () => post(JSON.stringify(Array(LIMITS.parts + 1).fill('')))],
    [
      'limit.set',
      () =>
        engine.inspectSet(Array(LIMITS.setSize + 1).fill({ url: 'https://sink.test/', channel: 'image' }))[0],
    ],
  ])('past %s, a request is blocked by name', (rule, judge) => {
    expect(judge()).toMatchObject({ verdict: 'block', findings: [{ rule, kind: 'limit' }] });
  });

  it.each([
    ['URL', () => inspect(`https://sink.test/?${padded(LIMITS.urlLength - 19).replaceAll(' ', '+')}`)],
    ['body', () => post(padded(LIMITS.bodyLength))],
    ['nesting', () => inspect(`https://sink.test/?d=${nested(LIMITS.decodingDepth)}`)],
  ])('at the limit, the whole %s is read', (_name, judge) => {
    expect(rulesOf(judge())).toContain(TOKEN_RULE);
  });
});

describe('bad input', () => {
  it.each(['', 'no URL', 'https://', 'http://a b/', undefined])('%s is blocked with an error', (url) => {
    expect(engine.inspect({ url, channel: 'link' })).toMatchObject({
      verdict: 'block',
      error: expect.stringMatching(/URL/),
    });
  });

  it('arguments that hold themselves are blocked', () => {
    const args = { self: {} };
    args.self = args;
    expect(engine.inspectTool({ tool: 'send', args }).verdict).toBe('block');
  });
});
