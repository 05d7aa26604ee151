import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { PROTOCOL, parseHello, startHandshake } from '../../policy/tools/gate-channel';
import { FromBrowserSchema, newPairingSecret } from '../../protocol/gate-link';
import type { StateDir, StateRecord } from '../state/state-dir';
import { BrowserLink, type Notice } from './browser-link';

export const CODE_MINUTES = 5;
const HANDSHAKE_MS = 10_000;
const MAX_HANDSHAKES = 8;
const MAX_WRONG_CODES = 5;
const MAX_FRAME_BYTES = 32 << 20;
const UNPAIR_POLL_MS = 1_000;

export const LINK_STATES = ['connected', 'disconnected', 'unpaired'] as const;
export type LinkState = (typeof LINK_STATES)[number];

/** Replaces any earlier code. */
export function issuePairingSecret(state: StateDir): string {
  const secret = newPairingSecret();
  state.write('pairing', { secret, expiresAt: Date.now() + CODE_MINUTES * 60_000 });
  return secret;
}

/** The one browser that may answer for the person, and its connection while it has one. */
export class Pairing {
  /** Takes the person's answer to the review of a tool's definition. */
  onReviewed?: (review: string, accepted: boolean) => unknown;
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  private readonly poll: NodeJS.Timeout;
  private browser?: StateRecord<'browser'>;
  private current?: BrowserLink;
  private handshakes = 0;
  private wrongCodes = 0;
  private toldToUpdate = false;

  constructor(
    private readonly state: StateDir,
    private readonly report: (line: string) => void,
  ) {
    this.browser = state.read('browser');
    this.poll = setInterval(() => this.noticeUnpairing(), UNPAIR_POLL_MS).unref();
  }

  get paired(): boolean {
    return this.browser !== undefined;
  }

  get lockdown(): boolean {
    return this.browser?.lockdown ?? false;
  }

  get link(): BrowserLink | undefined {
    return this.current?.open ? this.current : undefined;
  }

  get linkState(): LinkState {
    return this.link ? 'connected' : this.paired ? 'disconnected' : 'unpaired';
  }

  accept(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (this.handshakes >= MAX_HANDSHAKES) {
      stream.destroy();
      return;
    }
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      this.handshakes++;
      socket.on('error', () => socket.terminate());
      const tooSlow = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
      this.greet(socket)
        .catch(() => socket.terminate())
        .finally(() => {
          clearTimeout(tooSlow);
          this.handshakes--;
        });
    });
  }

  close(): void {
    clearInterval(this.poll);
    for (const socket of this.sockets.clients) socket.terminate();
  }

  private async greet(socket: WebSocket): Promise<void> {
    const closed = new AbortController();
    socket.once('close', () => closed.abort());
    const { signal } = closed;
    const next = async (): Promise<Buffer<ArrayBuffer>> => (await once(socket, 'message', { signal }))[0];

    const hello = parseHello(String(await next()));
    const expected = (): string | undefined => (hello.pairing ? this.liveCode() : this.browser?.credential);
    const secret = expected();
    if (secret === undefined) throw new Error('There is no secret to prove.');
    const handshake = await startHandshake('gate');
    const channel = await handshake.finish(hello, secret);
    socket.send(JSON.stringify(handshake.hello));
    const proof = await next();
    try {
      await channel.open(FromBrowserSchema, proof);
    } catch (error) {
      if (hello.pairing && ++this.wrongCodes >= MAX_WRONG_CODES) this.spendCode();
      throw error;
    }
    // Another connection may have used the code, or replaced the credential, in the meantime.
    if (expected() !== secret || signal.aborted) throw new Error('The secret is no longer good.');
    // An extension that knows of protocols tells the person itself, and proves nothing.
    if (hello.protocol !== PROTOCOL) {
      if (!this.toldToUpdate) this.report('The extension is older than this gate. Update the extension.');
      this.toldToUpdate = true;
      throw new Error('The protocols differ.');
    }

    const credential = hello.pairing ? randomBytes(32).toString('hex') : undefined;
    if (credential) {
      this.spendCode();
      this.keep(credential, this.lockdown);
    }
    this.current?.close();
    const link: BrowserLink = new BrowserLink(socket, channel, (notice) => {
      if (this.current === link) this.receive(notice);
    });
    this.current = link;
    link.send({ type: 'welcome', credential });
    this.report(credential ? 'Paired with a browser.' : 'The browser is connected.');
    socket.once('close', () => {
      if (this.current === link) this.report('The browser is no longer connected.');
    });
  }

  private receive(notice: Notice): void {
    if (notice.type === 'unpair') {
      this.state.remove('browser');
      this.noticeUnpairing();
    } else if (notice.type === 'reviewed') {
      this.onReviewed?.(notice.review, notice.accepted);
    } else if (notice.type === 'state' && this.browser && notice.lockdown !== this.lockdown) {
      this.keep(this.browser.credential, notice.lockdown);
      this.report(notice.lockdown ? 'Lockdown: every call is denied.' : 'The lockdown has ended.');
    }
  }

  /** `sluice gate unpair` deletes the record. One that cannot be read lifts no lockdown. */
  private noticeUnpairing(): void {
    try {
      if (!this.browser || this.state.read('browser')) return;
    } catch {
      return;
    }
    this.browser = undefined;
    this.current?.close();
    this.current = undefined;
    this.report('The browser is no longer paired.');
  }

  private keep(credential: string, lockdown: boolean): void {
    this.browser = { version: 1, credential, lockdown };
    this.state.write('browser', this.browser);
  }

  private liveCode(): string | undefined {
    const code = this.state.read('pairing');
    return code && code.expiresAt > Date.now() ? code.secret : undefined;
  }

  private spendCode(): void {
    this.wrongCodes = 0;
    this.state.remove('pairing');
  }
}
