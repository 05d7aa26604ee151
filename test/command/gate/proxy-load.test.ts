import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../../src/demo/browsers/until';
import { MAX_MESSAGE_BYTES } from '../../../src/gate/proxy/messages';
import { CLI, filesIn } from '../run-sluice';

const FLOOD = fileURLToPath(new URL('support/mcp-flood.mjs', import.meta.url));
const state = filesIn({});

describe.each(['stdio', 'http'])('the proxy over %s', (transport) => {
  async function start() {
    let errors = '';
    const node = (...args: string[]) => {
      const child = spawn(process.execPath, args);
      child.stderr.on('data', (chunk) => (errors += chunk));
      onTestFinished(() => void child.kill());
      return child;
    };
    const server =
      transport === 'http'
        ? ['--url', String(await once(node(FLOOD, 'http').stdout, 'data')).trim()]
        : ['--', process.execPath, FLOOD];
    const proxy = node(CLI, 'gate', 'proxy', '--state-dir', state, ...server);
    let lines: AsyncIterator<string>;
    return {
      proxy,
      errors: () => errors,
      ask: (id: number, params: object) =>
        proxy.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'test/send', params })}\n`),
      async next() {
        lines ??= createInterface({ input: proxy.stdout })[Symbol.asyncIterator]();
        return JSON.parse((await lines.next()).value);
      },
    };
  }

  test('passes on a flood whole and in order', async () => {
    const { ask, next } = await start();
    ask(1, { count: 20_000, bytes: 3_000_000 });
    const numbers = [];
    for (let count = 0; count < 20_000; count++)
      numbers.push(Number.parseInt((await next()).params.data, 10));
    expect(numbers.every((number, at) => number === at)).toBe(true);
    expect((await next()).result.text).toHaveLength(3_000_000);
  });

  test('holds up the server while the client does not read, and still ends on a signal', async () => {
    const { ask, proxy, errors } = await start();
    ask(1, { count: 1e9 });
    const heldAt = () => errors().match(/(?<=held up at )\d+/g) ?? [];
    await until(
      () => heldAt().length > 1 && heldAt().at(-1) === heldAt().at(-2),
      'the server to wait',
      30_000,
    );
    expect(Number(heldAt().at(-1))).toBeLessThan(200_000);
    proxy.kill('SIGTERM');
    expect(await once(proxy, 'exit')).toEqual([0, null]);
  });

  test('ends on a signal while the client reads an endless flood', async () => {
    const { ask, proxy } = await start();
    ask(1, { count: 1e9 });
    await once(proxy.stdout.resume(), 'data');
    proxy.kill('SIGTERM');
    expect(await once(proxy, 'exit')).toEqual([0, null]);
  });

  test('fails a request whose result is beyond the limit, names that, and goes on', async () => {
    const { ask, next, errors } = await start();
    ask(1, { bytes: MAX_MESSAGE_BYTES + (1 << 20) });
    expect(await next()).toMatchObject({ id: 1, error: {} });
    await until(() => errors().includes('limit of 128 MiB'), 'the cause');
    ask(2, { bytes: 2 });
    expect(await next()).toMatchObject({ id: 2, result: { text: 'xx' } });
  });
});
