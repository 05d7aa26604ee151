import { PROTOCOL, parseHello, type SealedChannel, startHandshake } from '../../policy/tools/gate-channel';
import {
  type FromBrowser,
  type FromGate,
  FromGateSchema,
  LINK_PATH,
  PING_MS,
} from '../../protocol/gate-link';
import { serially } from '../throttle';

const CONNECT_MS = 10_000;
const SILENCE_MS = 4 * PING_MS;

export class ConnectError extends Error {
  constructor(readonly state: 'unreachable' | 'refused' | 'older' | 'newer') {
    super(state);
  }
}

export interface Connection {
  /** Set when the secret was a pairing code. */
  credential?: string;
  /** Does nothing once the connection has closed. */
  send(message: FromBrowser): Promise<void>;
  /** Messages are kept until this is called. Resolves when the connection has closed. */
  listen(receive: (message: FromGate) => void): Promise<void>;
  close(): void;
}

/** Resolves only when the other side has proved that it knows the secret. Until then it is told nothing. */
export async function connect(port: number, secret: string, pairing: boolean): Promise<Connection> {
  // Firefox delays each WebSocket after a failed one, for up to a minute, so a plain request goes first.
  await fetch(`http://127.0.0.1:${port}/health`, {
    credentials: 'omit',
    redirect: 'error',
    cache: 'no-store',
    signal: AbortSignal.timeout(CONNECT_MS),
  }).then(
    (response) => response.body?.cancel(),
    () => Promise.reject(new ConnectError('unreachable')),
  );
  const handshake = await startHandshake('browser', pairing);
  const socket = new WebSocket(`ws://127.0.0.1:${port}${LINK_PATH}`);
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => socket.send(JSON.stringify(handshake.hello));
  const frames = new Frames(socket);
  try {
    const hello = parseHello(String(await frames.next(CONNECT_MS)));
    if (hello.protocol !== PROTOCOL) throw new ConnectError(hello.protocol < PROTOCOL ? 'older' : 'newer');
    const channel = await handshake.finish(hello, secret);
    socket.send(await channel.seal({ type: 'prove' }));
    const welcome = await channel.open(FromGateSchema, (await frames.next(CONNECT_MS)) as ArrayBuffer);
    if (welcome.type !== 'welcome') throw new Error('The gate did not greet.');
    return { ...established(socket, channel, frames), credential: welcome.credential };
  } catch (error) {
    socket.close();
    throw error instanceof ConnectError ? error : new ConnectError('refused');
  }
}

function established(socket: WebSocket, channel: SealedChannel, frames: Frames): Connection {
  const inTurn = serially();
  return {
    send: (message) =>
      inTurn(async () => {
        const frame = await channel.seal(message);
        if (socket.readyState === WebSocket.OPEN) socket.send(frame);
      }),
    listen: async (receive) => {
      try {
        for (;;) receive(await channel.open(FromGateSchema, (await frames.next(SILENCE_MS)) as ArrayBuffer));
      } catch {
        socket.close();
      }
    },
    close: () => socket.close(),
  };
}

/** A socket's messages, one at a time. */
class Frames {
  private readonly unread: unknown[] = [];
  private closed = false;
  private wake?: () => void;

  constructor(socket: WebSocket) {
    socket.onmessage = ({ data }) => {
      this.unread.push(data);
      this.wake?.();
    };
    socket.onclose = () => {
      this.closed = true;
      this.wake?.();
    };
  }

  /** Rejects when the socket has closed, or has been silent for `patienceMs`. */
  async next(patienceMs: number): Promise<unknown> {
    if (this.unread.length === 0 && !this.closed) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, patienceMs);
      });
      clearTimeout(timer);
    }
    if (this.unread.length === 0) throw new Error('The gate has gone.');
    return this.unread.shift();
  }
}
