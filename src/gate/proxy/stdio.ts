import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { splitLines } from '../../library/split-lines';
import { isMessage, MAX_MESSAGE_BYTES, type Peer, type Receiver, type Server } from './messages';

const EXIT_MS = 1_000;

/** The SDK's transports for standard input and output cannot be paused, and read whatever comes into memory. */
export function writeLines(output: Writable): Peer {
  // The end of its input tells that a peer has gone.
  output.on('error', () => undefined);
  let written = Promise.resolve();
  return {
    async send(message) {
      const line = `${JSON.stringify(message)}\n`;
      // The messages of one chunk share one system call.
      if (!output.writableCorked) {
        output.cork();
        process.nextTick(() => output.uncork());
      }
      written = new Promise((resolve) => output.write(line, () => resolve()));
    },
    drained: () => written,
  };
}

/** Never rejects. */
export async function readLines(input: Readable, receiver: Receiver): Promise<void> {
  try {
    for await (const lines of splitLines(input, MAX_MESSAGE_BYTES)) {
      for (const line of lines) take(line, receiver);
      await receiver.ready();
      // A peer that never pauses would otherwise keep signals and timers from their turn.
      await nextTurn();
    }
  } catch (error) {
    receiver.report((error as Error).message);
  }
  receiver.ended();
}

function take(line: Buffer | undefined, receiver: Receiver): void {
  const text = line?.toString().trim();
  const message = text && parse(text);
  if (!line) receiver.tooLarge();
  else if (isMessage(message)) receiver.receive(message);
  else if (text) receiver.report('a message that is not JSON-RPC was dropped');
}

/** The parser's own message would quote the line, which may be private. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** It inherits the environment, which the client has chosen for it. */
export async function startServer(command: string, args: string[], receiver: Receiver): Promise<Server> {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true });
  const exited = new Promise<true>((resolve) => child.once('exit', () => resolve(true)));
  await once(child, 'spawn');
  const input = child.stdin as Writable;
  void readLines(child.stdout as Readable, receiver);
  return {
    ...writeLines(input),
    async close() {
      input.end();
      for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
        if (await Promise.race([exited, sleep(EXIT_MS)])) return;
        child.kill(signal);
      }
    },
  };
}
