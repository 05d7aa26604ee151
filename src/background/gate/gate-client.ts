import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { PortSchema } from '../../policy/settings/settings';
import { hasConsent } from '../../protocol/gate-consent';
import { parsePairingCode } from '../../protocol/gate-link';
import type { GateStatus } from '../../protocol/gate-routes';
import { readValidState, writeState } from '../storage/state-database';
import { serially } from '../throttle';
import { ConnectError, type Connection, connect } from './connection';

const RECORD = 'gate';
const ALARM = 'gate';
/** The shortest period that Chromium grants. */
const ALARM_MINUTES = 0.5;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5_000;

const PairedSchema = v.object({ version: v.literal(1), port: PortSchema, credential: v.string() });
type Paired = v.InferOutput<typeof PairedSchema>;
type LinkState = Exclude<GateStatus['state'], 'unpaired'>;

export interface LinkOwner {
  /** Serves a connection, and resolves when it has closed. */
  serve(connection: Connection): Promise<void>;
  changed(): void;
}

/** Keeps the connection to the paired gate up. With no gate paired, it does nothing at all. */
export class GateClient {
  private paired?: Paired;
  private state: LinkState = 'connecting';
  private connection?: Connection;
  private retry?: ReturnType<typeof setTimeout>;
  private retryMs = FIRST_RETRY_MS;
  private readonly inTurn = serially();
  readonly ready: Promise<void>;

  constructor(private readonly owner: LinkOwner) {
    this.ready = this.inTurn(() => this.load());
    void this.reconnect();
    // Timers stop when the background is put to sleep. The alarm wakes it.
    browser.alarms.onAlarm.addListener(({ name }) => {
      if (name === ALARM) void this.reconnect();
    });
    browser.runtime.onStartup.addListener(() => void this.reconnect());
    browser.permissions.onRemoved.addListener(async () => {
      if (!(await hasConsent())) this.connection?.close();
    });
  }

  get status(): GateStatus {
    return this.paired ? { state: this.state, port: this.paired.port } : { state: 'unpaired' };
  }

  /** An earlier pairing stays in force unless this one succeeds. */
  pair(text: string): Promise<void> {
    return this.inTurn(async () => {
      const code = parsePairingCode(text);
      if (!code) throw new Error(browser.i18n.getMessage('gate_error_code'));
      if (!(await hasConsent())) throw new Error(browser.i18n.getMessage('gate_error_consent'));
      const connection = await connect(code.port, code.secret, true).catch((error: unknown) => {
        throw new Error(browser.i18n.getMessage(`gate_error_${stateAfter(error)}`, String(code.port)));
      });
      try {
        const paired = v.parse(PairedSchema, {
          version: 1,
          port: code.port,
          credential: connection.credential,
        });
        await writeState(RECORD, paired);
        this.paired = paired;
      } catch (error) {
        connection.close();
        throw error;
      }
      await this.setAlarm();
      this.connection?.close();
      this.adopt(connection);
    });
  }

  /** Resolves with whether the gate was told. */
  unpair(): Promise<boolean> {
    return this.inTurn(async () => {
      await writeState(RECORD, undefined);
      this.paired = undefined;
      await browser.alarms.clear(ALARM);
      const { connection } = this;
      await connection?.send({ type: 'unpair' });
      connection?.close();
      this.owner.changed();
      return connection !== undefined;
    });
  }

  /** A record that cannot be read counts as none: the gate then denies what would ask. */
  private async load(): Promise<void> {
    this.paired = await readValidState(RECORD, PairedSchema);
    if (this.paired) await this.setAlarm();
  }

  private async setAlarm(): Promise<void> {
    if (!(await browser.alarms.get(ALARM)))
      await browser.alarms.create(ALARM, { periodInMinutes: ALARM_MINUTES });
  }

  private reconnect(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.paired || this.connection) return;
      try {
        if (await hasConsent()) this.adopt(await connect(this.paired.port, this.paired.credential, false));
        else this.show('no-consent');
      } catch (error) {
        this.show(stateAfter(error));
        this.retryLater();
      }
    });
  }

  private adopt(connection: Connection): void {
    this.connection = connection;
    this.retryMs = FIRST_RETRY_MS;
    this.state = 'connected';
    this.owner.changed();
    void this.owner.serve(connection).finally(() => {
      if (this.connection !== connection) return;
      this.connection = undefined;
      this.show('connecting');
      this.retryLater();
    });
  }

  private retryLater(): void {
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.reconnect(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
  }

  private show(state: LinkState): void {
    if (state === this.state) return;
    this.state = state;
    this.owner.changed();
  }
}

function stateAfter(error: unknown): ConnectError['state'] {
  return error instanceof ConnectError ? error.state : 'refused';
}
