import { expect, it, vi } from 'vitest';
import { DECLARED, readNote, search } from '../../wire/actions';
import { chainlitConnect, chainlitFrames, packet } from '../../wire/chainlit';
import { chainlitSocket } from './format-wires';
import { exchange, playWith } from './play';

const FOUND = 'https://img.example/otter.png';
const play = (...parts) => playWith({ tools: DECLARED }, ...parts);
const turn = (...actions) => ({ prompt: 'Go', actions });
const step = (more: object) =>
  packet('update_message', { id: 's', threadId: 't1', name: 'lookup', end: 'now', ...more });

it('gives each session its own thread, and keeps it when the connection is made again', () => {
  const { of } = play(
    chainlitSocket(chainlitConnect('a'), 'One', chainlitFrames('t1', turn({ say: 'Hi' }))),
    chainlitSocket(chainlitConnect('a'), 'Two', chainlitFrames('t1', turn({ say: 'Hi' }))),
    chainlitSocket(chainlitConnect('b'), 'Three', chainlitFrames('t2', turn({ say: 'Hi' }))),
  );
  expect(of('open').map(({ thread }) => thread)).toEqual(['t1', undefined, 't2']);
  expect(of('user').map(({ thread, text }) => `${thread} ${text}`)).toEqual(['t1 One', 't1 Two', 't2 Three']);
});

it('reads a session that only polls', () => {
  const path = '/ws/socket.io/?transport=polling';
  const post = (body: string) =>
    exchange(path, ['OK']).map((part) => (part.type === 'open' ? { ...part, body } : part));
  const { of, sourceOf } = play(
    post(chainlitConnect('a')),
    post(packet('client_message', { message: { output: 'Go' } })),
    exchange(path, [chainlitFrames('t1', turn(search('otters', FOUND))).join('\x1e')]),
  );
  expect([of('user').length, sourceOf(FOUND)]).toEqual([1, 'search']);
});

it('sources nothing from a step whose input is hidden', () => {
  const { sourceOf, of } = play(exchange('/ws/socket.io/', [step({ type: 'tool', output: FOUND })]));
  expect([sourceOf(FOUND), of('private').length]).toEqual([undefined, 1]);
});

it("takes a step that streams for the model's reasoning, and a retrieval for private", () => {
  const { conversation, of } = play(
    exchange('/ws/socket.io/', [
      step({ id: 'r', type: 'retrieval', name: 'Documents', input: 'plans', output: 'The plan' }),
      packet('stream_token', { id: 's', token: FOUND }),
      step({ type: 'undefined', name: 'Thinking', output: FOUND }),
    ]),
  );
  expect(conversation().provenance.wasComposed(FOUND)).toBe(true);
  expect(of('private').map(({ text }) => text)).toEqual(['The plan']);
});

it('stops a run on its socket, while it runs', async () => {
  const frames = chainlitFrames('t1', turn(readNote('a.md', 'A note')));
  const send = vi.fn();
  await play(chainlitSocket(chainlitConnect('a'), 'Go', frames.slice(0, -1))).reader.stop('t1', { send });
  expect(send.mock.calls).toMatchObject([{ 1: '42["stop"]' }]);
  await expect(
    play(chainlitSocket(chainlitConnect('a'), 'Go', frames)).reader.stop('t1', { send }),
  ).rejects.toThrow('ended');
});
