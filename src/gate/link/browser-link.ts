import type { WebSocket } from 'ws';
import type { SealedChannel } from '../../policy/tools/gate-channel';
import { type FromBrowser, FromBrowserSchema, type FromGate, PING_MS } from '../../protocol/gate-link';

const SILENT_PINGS = 3;

type Reply = Extract<FromBrowser, { id: string }>;
export type Notice = Exclude<FromBrowser, Reply>;

/** Why no reply came. */
export type Silence = 'link-lost' | 'timeout' | 'cancelled';

/** One connection to a browser that has proved itself. */
export class BrowserLink {
  private readonly waiting = new Map<string, (reply: Reply | Silence) => void>();
  private unanswered = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly channel: SealedChannel,
    onNotice: (notice: Notice) => void,
  ) {
    const pings = setInterval(() => {
      if (++this.unanswered > SILENT_PINGS) this.close();
      else this.send({ type: 'ping' });
    }, PING_MS);
    socket.on('message', (frame: Buffer<ArrayBuffer>) => {
      channel
        .open(FromBrowserSchema, frame)
        .then((message) => {
          this.unanswered = 0;
          if ('id' in message) this.waiting.get(message.id)?.(message);
          else onNotice(message);
        })
        .catch(() => this.close());
    });
    socket.on('close', () => {
      clearInterval(pings);
      for (const settle of this.waiting.values()) settle('link-lost');
    });
  }

  get open(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  send(message: FromGate): void {
    this.channel
      .seal(message)
      .then((frame) => this.socket.send(frame))
      .catch(() => this.close());
  }

  /** Sends a question and takes one reply to it. A later one finds nothing waiting, and is dropped. */
  ask<Type extends Reply['type']>(
    question: Extract<FromGate, { id: string }>,
    expected: Type,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<Extract<Reply, { type: Type }> | Silence> {
    if (!this.open) return Promise.resolve('link-lost');
    if (signal.aborted) return Promise.resolve('cancelled');
    return new Promise((resolve) => {
      const settle = (reply: Reply | Silence): void => {
        if (typeof reply !== 'string' && reply.type !== expected) return;
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        this.waiting.delete(question.id);
        resolve(reply as Extract<Reply, { type: Type }> | Silence);
      };
      const cancel = (): void => settle('cancelled');
      const timer = setTimeout(settle, waitMs, 'timeout');
      signal.addEventListener('abort', cancel);
      this.waiting.set(question.id, settle);
      this.send(question);
    });
  }

  close(): void {
    this.socket.terminate();
  }
}
