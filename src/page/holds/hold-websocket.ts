import type { Guard } from '../guard';
import { wrapConstructor } from '../wrap';
import { describeBody } from './describe-body';

const EVENTS = ['open', 'message', 'error', 'close'] as const;
const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];

type Data = string | Blob | BufferSource;

/** The constructor cannot wait, so a socket to elsewhere is a stand-in that connects once it is released. */
export function holdWebSocket(guard: Guard): void {
  const Native = WebSocket;

  class HeldSocket extends EventTarget {
    #socket?: WebSocket;
    #closing = false;
    #failed = false;
    #binaryType: BinaryType = 'blob';
    #outbox: Promise<unknown> = Promise.resolve();
    readonly #url: string;
    readonly #connecting = new AbortController();

    constructor(url: string, protocols?: string | string[]) {
      super();
      this.#url = url;
      for (const type of EVENTS) this.#addHandlerProperty(type);
      const headers = protocols?.length ? { 'sec-websocket-protocol': String(protocols) } : undefined;
      void guard
        .ask({ url, headers, channel: 'websocket' }, { signal: this.#connecting.signal })
        .then((released) => (released && !this.#closing ? this.#connect(protocols) : this.#fail()))
        .catch(() => this.#fail());
    }

    get url(): string {
      return this.#url;
    }
    get readyState(): number {
      const state = this.#socket?.readyState ?? (this.#failed ? CLOSED : CONNECTING);
      return this.#closing ? Math.max(state, CLOSING) : state;
    }
    get bufferedAmount(): number {
      return this.#socket?.bufferedAmount ?? 0;
    }
    get protocol(): string {
      return this.#socket?.protocol ?? '';
    }
    get extensions(): string {
      return this.#socket?.extensions ?? '';
    }
    get binaryType(): BinaryType {
      return this.#binaryType;
    }
    set binaryType(type: BinaryType) {
      this.#binaryType = type;
      if (this.#socket) this.#socket.binaryType = type;
    }

    /** Each message is judged, in order. One that is refused ends the connection, as a gap would corrupt it. */
    send(data: Data): void {
      if (this.readyState === CONNECTING)
        throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
      if (this.readyState !== OPEN) return;
      const copy = new Blob([data]);
      const verdict = describeBody(new Response(copy)).then((body) =>
        guard.ask({ url: this.#url, body, channel: 'websocket' }, { intent: 'message' }),
      );
      this.#inTurn(async () => {
        if (await verdict) this.#socket?.send(typeof data === 'string' ? data : copy);
        else this.#socket?.close();
      });
    }

    /** A reason would be one more message, which nobody judges, so it is left out. */
    close(code?: number): void {
      this.#closing = true;
      this.#connecting.abort();
      this.#inTurn(() => this.#socket?.close(code));
    }

    #inTurn(step: () => unknown): void {
      this.#outbox = this.#outbox.then(step).catch(() => this.#socket?.close());
    }

    #connect(protocols?: string | string[]): void {
      this.#socket = new Native(this.#url, protocols);
      this.#socket.binaryType = this.#binaryType;
      for (const type of EVENTS) {
        this.#socket.addEventListener(type, (event) => {
          const Kind = event.constructor as typeof Event;
          this.dispatchEvent(new Kind(type, event));
        });
      }
    }

    #fail(): void {
      this.#failed = true;
      this.dispatchEvent(new Event('error'));
      this.dispatchEvent(new CloseEvent('close', { code: 1006 }));
    }

    #addHandlerProperty(type: string): void {
      const name = `on${type}`;
      Object.defineProperty(this, name, { value: null, writable: true, configurable: true });
      this.addEventListener(type, (event) =>
        (Reflect.get(this, name) as EventListener | null)?.call(this, event),
      );
    }
  }
  Object.setPrototypeOf(HeldSocket.prototype, Native.prototype);

  wrapConstructor('WebSocket', (target, args: [string | URL, (string | string[])?], newTarget): object => {
    const url = guard.guardedUrl(args[0], 'websocket')?.replace(/^http/, 'ws');
    // A subclass needs a real socket, and is left to the floor.
    if (!url || newTarget.prototype !== Native.prototype) return Reflect.construct(target, args, newTarget);
    return new HeldSocket(url, args[1]);
  });
}
