import { hash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fchmodSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  linkSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { boundedEntry, type DecisionEntry } from '../../policy/audit/activity-entry';
import {
  AUDIT_VERSION,
  auditHeader,
  CHAIN_START,
  type ChainLink,
  linkOf,
} from '../../policy/audit/audit-chain';
import { endOfTurn } from '../judging/end-of-turn';
import { causeOf, DISK_FULL, isDiskFull } from './disk-fault';
import { PRIVATE_FILE, writeAtomically } from './state-dir';

const ROTATE_BYTES = 32 << 20;
const KEPT_FILES = 8;
const KEPT_IN_MEMORY = 200;
const SYNC_MS = 1_000;
const NEWLINE = 0x0a;

const LinkSchema = v.object({ seq: v.number(), hash: v.string() });
const LastLineSchema = v.union([LinkSchema, v.object({ after: LinkSchema })]);

interface Written {
  at: number;
  entry: DecisionEntry;
}

/**
 * The gate's hash-chained record. The entries of one turn of the event loop share one write, and none is
 * confirmed before the system has it, so a killed process loses nothing that it answered.
 */
export class AuditFile {
  /** The latest entries since the start, oldest first. */
  recent: Written[] = [];
  /** Why the last write failed, until one succeeds. */
  private lastError?: string;
  private queue: DecisionEntry[] = [];
  private flushed?: Promise<void>;
  private syncing?: NodeJS.Timeout;
  private descriptor: number;
  private inode: number;
  private size: number;
  private head: ChainLink;

  constructor(
    private readonly path: string,
    private readonly report: (line: string) => void,
    private readonly rotateBytes = ROTATE_BYTES,
  ) {
    if (!existsSync(path) || statSync(path).size === 0) this.begin(CHAIN_START);
    const content = readFileSync(path);
    this.size = content.lastIndexOf(NEWLINE) + 1;
    this.head = this.headOf(
      content.toString('utf8', content.lastIndexOf(NEWLINE, this.size - 2) + 1, this.size),
    );
    this.descriptor = openSync(path, 'a');
    this.inode = fstatSync(this.descriptor).ino;
    fchmodSync(this.descriptor, PRIVATE_FILE);
    if (this.size < content.length) {
      ftruncateSync(this.descriptor, this.size);
      report('The audit file ended in half a line, for a call that was never answered. It was dropped.');
    }
  }

  append(entry: DecisionEntry): Promise<void> {
    this.queue.push(entry);
    this.flushed ??= endOfTurn().then(() => {
      try {
        this.flush();
        this.lastError = undefined;
      } catch (error) {
        this.lastError = causeOf(error);
        throw new Error(`the audit file cannot be written: ${this.lastError}`);
      }
    });
    return this.flushed;
  }

  /** Why decisions cannot be recorded, and so why every call is denied. It names no path. */
  get fault(): string | undefined {
    const cause = this.lastError ?? (isDiskFull(this.path) ? DISK_FULL : undefined);
    return cause && `the audit file cannot be written: ${cause}`;
  }

  private flush(): void {
    const batch = this.queue;
    this.queue = [];
    this.flushed = undefined;
    this.recoverIfChanged();
    if (this.size >= this.rotateBytes) this.rotate();
    let { head } = this;
    let lines = '';
    const now = Date.now();
    const at = new Date(now).toISOString();
    for (const entry of batch) {
      // The same record as `nextRecord` makes, but serialised and hashed natively.
      const seq = head.seq + 1;
      const body = JSON.stringify({ at, entry: boundedEntry(entry), prev: head.hash, seq, v: AUDIT_VERSION });
      head = { seq, hash: hash('sha256', body) };
      lines += `${body.slice(0, -1)},"hash":"${head.hash}"}\n`;
    }
    const bytes = Buffer.from(lines);
    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      // A full disk takes part of a batch, which would break the chain for all that follows.
      ftruncateSync(this.descriptor, this.size);
      throw error;
    }
    this.head = head;
    this.size += bytes.length;
    this.recent = [...this.recent, ...batch.map((entry) => ({ at: now, entry }))].slice(-KEPT_IN_MEMORY);
    this.syncing ??= setTimeout(() => {
      fdatasync(this.descriptor, () => {
        this.syncing = undefined;
      });
    }, SYNC_MS).unref();
  }

  /**
   * An open descriptor takes writes after its file was moved, deleted or cut, and they would be in no record. The
   * new file's header names the last record before it, so the gap stays visible.
   */
  private recoverIfChanged(): void {
    const found = statSync(this.path, { throwIfNoEntry: false });
    if (found?.ino === this.inode && found.size === this.size) return;
    const aside = found?.size ? `${this.path}.changed-${Date.now()}` : undefined;
    if (aside) renameSync(this.path, aside);
    this.continueInNewFile();
    const rest = aside ? ` What stood in its place is now ${aside}.` : '';
    this.report(
      `The audit file was moved, deleted or changed. A new one goes on after record ${this.head.seq}.${rest}`,
    );
  }

  /** The full file is named for its last record. At no moment is there no current file. */
  private rotate(): void {
    const directory = dirname(this.path);
    const full = join(directory, `audit-${String(this.head.seq).padStart(12, '0')}.jsonl`);
    rmSync(full, { force: true });
    linkSync(this.path, full);
    this.continueInNewFile();
    const old = readdirSync(directory).filter((name) => /^audit-\d{12}\.jsonl$/.test(name));
    for (const name of old.sort().slice(0, -KEPT_FILES)) rmSync(join(directory, name));
  }

  private continueInNewFile(): void {
    this.begin(this.head);
    const descriptor = openSync(this.path, 'a');
    closeSync(this.descriptor);
    this.descriptor = descriptor;
    ({ size: this.size, ino: this.inode } = fstatSync(descriptor));
  }

  private begin(after: ChainLink): void {
    writeAtomically(this.path, `${JSON.stringify(auditHeader('gate', after))}\n`);
  }

  private headOf(line: string): ChainLink {
    try {
      const last = v.parse(LastLineSchema, JSON.parse(line));
      return linkOf('after' in last ? last.after : last);
    } catch {
      throw new Error(`${this.path} does not end in an audit record; move it away to start a new chain`);
    }
  }
}
