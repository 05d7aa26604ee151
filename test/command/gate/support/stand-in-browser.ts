import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import { until } from '../../../../src/demo/browsers/until';
import { parseHello, startHandshake } from '../../../../src/policy/tools/gate-channel';
import {
  type FromBrowser,
  type FromGate,
  FromGateSchema,
  LINK_PATH,
  parsePairingCode,
} from '../../../../src/protocol/gate-link';
import type { GateProcess } from './gate-process';

export const EXTENSION_ORIGIN = 'chrome-extension://abcdefghijklmnopabcdefghijklmnop';

/** The browser's end of the link, for tests of the gate alone. It wants to ask about every call. */
export async function connectBrowser(gate: GateProcess, secret: string, pairing: boolean, greeting = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${gate.port}${LINK_PATH}`, { origin: EXTENSION_ORIGIN });
  const closed = once(socket, 'close').then(() => 'closed');
  // It keeps what comes while an earlier message is being opened.
  const frames = on(socket, 'message', { close: ['close'] });
  const next = async () => {
    const { done, value } = await frames.next();
    if (done) throw new Error('The gate refused the link.');
    return value[0];
  };
  const [handshake] = await Promise.all([startHandshake('browser', pairing), once(socket, 'open')]);
  socket.send(JSON.stringify({ ...handshake.hello, ...greeting }));
  const channel = await handshake.finish(parseHello(String(await next())), secret);
  const send = async (message: FromBrowser) => socket.send(await channel.seal(message));
  await send({ type: 'prove' });
  const welcome = await channel.open(FromGateSchema, await next());

  const browser = {
    credential: (welcome.type === 'welcome' && welcome.credential) || secret,
    ruling: { verdict: 'ask', basis: 'composed' } as object,
    messages: [] as FromGate[],
    closed,
    send,
    close: () => socket.terminate(),
    /** Takes the next message of a type out of `messages`. */
    async take<Type extends FromGate['type']>(type: Type) {
      const found = await until(() => browser.messages.find((each) => each.type === type), type);
      browser.messages = browser.messages.filter((each) => each !== found);
      return found as Extract<FromGate, { type: Type }>;
    },
    async answer(allowed: boolean) {
      const { id } = await browser.take('hold');
      await send({ type: 'answer', id, allowed, basis: 'person' });
      return id;
    },
  };
  const receive = async (frame: Buffer<ArrayBuffer>) => {
    const message = await channel.open(FromGateSchema, frame);
    browser.messages.push(message);
    if (message.type === 'ping') await send({ type: 'prove' });
    if (message.type !== 'judge') return;
    await send({ type: 'judged', id: message.id, destination: 'redacted', ...browser.ruling } as FromBrowser);
  };
  void (async () => {
    for await (const [frame] of frames) void receive(frame);
  })();
  return browser;
}

export type StandInBrowser = Awaited<ReturnType<typeof connectBrowser>>;

export async function newSecret(gate: GateProcess) {
  return parsePairingCode(await gate.command('pair'))?.secret ?? '';
}

export async function pairBrowser(gate: GateProcess) {
  return connectBrowser(gate, await newSecret(gate), true);
}
