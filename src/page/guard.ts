import type { Channel } from '../engine/request';
import { openBridge } from '../protocol/bridge';
import type { FromPage, ToPage } from '../protocol/bridge-messages';
import type { Proposal } from '../protocol/content-routes';
import { isGuarded } from '../protocol/guarded';

type Verdict = Extract<ToPage, { type: 'verdict' }>;
type Intent = Extract<FromPage, { type: 'propose' }>['intent'];
type Config = Extract<ToPage, { type: 'config' }>;

/**
 * The wrappers' way to the content script. They exist so that a request can wait for its verdict where it would
 * fail. A page that gets around them meets the floor.
 */
export class Guard {
  private config?: Config;
  private lastId = 0;
  private readonly waiters = new Map<number, (verdict: Verdict) => void>();
  private readonly bridge = openBridge<ToPage, FromPage>('page', (message) => {
    this.receive(message);
    return true;
  });

  constructor(
    private readonly listeners: { config(config: Config): void; tapCommand(command: unknown): void },
  ) {}

  /** The absolute URL, if the floor would stop a request to this address. */
  guardedUrl(address: unknown, channel: Channel): string | undefined {
    const url = URL.parse(String(address), document.baseURI)?.href;
    return url && isGuarded(this.config, url, channel) ? url : undefined;
  }

  send(message: FromPage): boolean {
    return this.bridge.send(message);
  }

  /** Resolves with whether to send the request now. With no content script, the floor alone decides. */
  async ask(proposal: Proposal, options: { signal?: AbortSignal; intent?: Intent } = {}): Promise<boolean> {
    const id = ++this.lastId;
    const withdraw = (): void => void this.send({ type: 'withdraw', id });
    options.signal?.addEventListener('abort', withdraw, { once: true });
    const verdict = await this.exchange({ type: 'propose', id, proposal, intent: options.intent });
    options.signal?.removeEventListener('abort', withdraw);
    return verdict?.released ?? true;
  }

  /** Resolves once the floor knows that this site has a worker. */
  announceWorker(): Promise<unknown> {
    return this.exchange({ type: 'worker', id: ++this.lastId });
  }

  private exchange(message: Extract<FromPage, { id: number }>): Promise<Verdict | undefined> {
    return new Promise((resolve) => {
      if (this.send(message)) this.waiters.set(message.id, resolve);
      else resolve(undefined);
    });
  }

  private receive(message: ToPage): void {
    if (message.type === 'config') {
      this.listeners.config(message);
      this.config = message;
    } else if (message.type === 'verdict') {
      this.waiters.get(message.id)?.(message);
      this.waiters.delete(message.id);
    } else this.listeners.tapCommand(message.command);
  }
}
