import * as v from 'valibot';
import { expect, test } from 'vitest';
import { startHandshake } from '../../../src/policy/tools/gate-channel';
import { formatPairingCode, newPairingSecret, parsePairingCode } from '../../../src/protocol/gate-link';

async function link(browserSecret = 'secret') {
  const [gate, browser] = [await startHandshake('gate'), await startHandshake('browser')];
  return {
    gate: await gate.finish(browser.hello, 'secret'),
    browser: await browser.finish(gate.hello, browserSecret),
  };
}

test('messages arrive in order, and cannot be read on the way', async () => {
  const { gate, browser } = await link();
  const messages = ['x'.repeat(100_000), 'in the clear'];
  const frames = await Promise.all(messages.map((message) => gate.seal(message)));
  expect(Buffer.from(frames[1]).toString()).not.toContain('clear');
  expect(await Promise.all(frames.map((frame) => browser.open(v.string(), frame)))).toEqual(messages);
});

test('neither side accepts one that lacks the secret', async () => {
  const { gate, browser } = await link('guess');
  await expect(gate.open(v.string(), await browser.seal('a'))).rejects.toThrow();
  await expect(browser.open(v.string(), await gate.seal('a'))).rejects.toThrow();
});

test('a message cannot be repeated, reflected or moved to another connection', async () => {
  const { gate, browser } = await link();
  const frame = await browser.seal('allow');
  expect(await gate.open(v.string(), frame)).toBe('allow');
  await expect(gate.open(v.string(), frame)).rejects.toThrow();
  await expect(browser.open(v.string(), frame)).rejects.toThrow();
  await expect((await link()).gate.open(v.string(), frame)).rejects.toThrow();
});

test('a pairing code survives being retyped', () => {
  const code = { port: 7583, secret: newPairingSecret() };
  const typed = ` ${formatPairingCode(code).toLowerCase().replaceAll('-', ' ')}\n`;
  expect(parsePairingCode(typed)).toEqual(code);
  expect(parsePairingCode('80-oooo-IIII-llll-0000')?.secret).toBe('0000111111110000');
});

test.each([
  '',
  '7583',
  'AAAA-AAAA-AAAA-AAAA',
  '0-AAAA-AAAA-AAAA-AAAA',
  '70000-AAAA-AAAA-AAAA-AAAA',
  '80-AAAA-AAAA-AAAA-AAA!',
])('%j is not a pairing code', (text) => expect(parsePairingCode(text)).toBeUndefined());
