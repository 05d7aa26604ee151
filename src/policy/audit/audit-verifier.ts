import * as v from 'valibot';
import {
  AUDIT_FORMAT,
  AUDIT_VERSION,
  type AuditHeader,
  type AuditSeal,
  CHAIN_START,
  type ChainLink,
  hashOf,
  linkOf,
} from './audit-chain';

const Hash = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));
const link = { seq: v.pipe(v.number(), v.safeInteger(), v.minValue(0)), hash: Hash };
export const LinkSchema = v.strictObject(link);

const HeaderSchema = v.strictObject({
  format: v.literal(AUDIT_FORMAT),
  v: v.literal(AUDIT_VERSION),
  source: v.string(),
  after: LinkSchema,
  key: v.optional(v.string()),
});
const RecordSchema = v.strictObject({
  ...link,
  v: v.literal(AUDIT_VERSION),
  at: v.string(),
  entry: v.unknown(),
  prev: Hash,
});
const SealSchema = v.strictObject({ seal: LinkSchema, at: v.string(), signature: v.string() });

/** The first place at which a file is not what was written. */
export class AuditFault extends Error {
  override readonly name = 'AuditFault';
}

/** A chain that holds. The caller checks the seal's signature, which takes the platform's cryptography. */
export interface VerifiedChain {
  header: AuditHeader;
  head: ChainLink;
  seal?: AuditSeal;
}

/** Checks an audit file line by line, in constant memory. Both methods throw an `AuditFault`. */
export class AuditVerifier {
  private lineNumber = 0;
  private header?: AuditHeader;
  private seal?: AuditSeal;
  private last: ChainLink = CHAIN_START;
  /** A gap in the numbers. Only the rest of the file tells whether the records were removed or moved. */
  private gap?: { line: number; from: number; to: number };

  /** The last record that has been checked. */
  get head(): ChainLink {
    return this.last;
  }

  push(line: string): void {
    this.lineNumber++;
    const text = line.trim();
    if (!text) return;
    const value = this.parse(text);
    if (this.gap) this.lookForMoved(value, this.gap);
    else if (!this.header) this.readHeader(value);
    else if (this.seal) this.fail('something was added after the signature');
    else if (v.is(SealSchema, value)) this.readSeal(value, this.header);
    else this.readRecord(value);
  }

  finish(): VerifiedChain {
    if (this.gap) this.fail(`${span(this.gap.from, this.gap.to)} removed`, this.gap.line);
    if (!this.header) throw new AuditFault('the file is empty');
    if (this.header.key !== undefined && !this.seal) {
      throw new AuditFault(`the file is cut short: no signature follows record ${this.last.seq}`);
    }
    return { header: this.header, head: this.last, seal: this.seal };
  }

  private parse(text: string): unknown {
    let value: unknown;
    let rewritten: string;
    try {
      value = JSON.parse(text);
      rewritten = JSON.stringify(value);
    } catch {
      return this.fail(this.header ? 'this is not a whole line of JSON' : 'this is not a Sluice audit file');
    }
    // A parser keeps the last of two equal keys, so the first could show a reader anything.
    if (rewritten !== text && countStrings(rewritten) !== countStrings(text))
      this.fail('a field appears twice');
    return value;
  }

  private readHeader(value: unknown): void {
    if (
      v.is(v.object({ format: v.literal(AUDIT_FORMAT), v: v.number() }), value) &&
      value.v > AUDIT_VERSION
    ) {
      this.fail(`the file has version ${value.v}, and this Sluice reads version ${AUDIT_VERSION}`);
    }
    if (!v.is(HeaderSchema, value)) this.fail('the header of a Sluice audit file is missing or was edited');
    this.header = value;
    this.last = value.after;
  }

  private readRecord(value: unknown): void {
    if (!v.is(RecordSchema, value)) this.fail('this is not a record: a field was added, removed or edited');
    const { hash, ...body } = value;
    const expected = this.last.seq + 1;
    if (hashOf(body) !== hash) this.fail(`record ${value.seq} was edited`);
    if (value.seq < expected) this.fail(`record ${value.seq} is repeated or out of order`);
    if (value.seq > expected) this.gap = { line: this.lineNumber, from: expected, to: value.seq - 1 };
    else if (value.prev === this.last.hash) this.last = linkOf(value);
    else this.fail(`record ${value.seq} does not follow the line before it: one of the two was replaced`);
  }

  private readSeal(seal: AuditSeal, header: AuditHeader): void {
    if (header.key === undefined) this.fail('the file has a signature, but its key was removed');
    if (seal.seal.seq > this.last.seq) {
      this.gap = { line: this.lineNumber, from: this.last.seq + 1, to: seal.seal.seq };
    } else if (seal.seal.seq < this.last.seq || seal.seal.hash !== this.last.hash) {
      this.fail(`the signature does not cover record ${this.last.seq}: it was added or replaced`);
    }
    this.seal = seal;
  }

  private lookForMoved(value: unknown, gap: { line: number; from: number }): void {
    if (v.is(RecordSchema, value) && value.seq === gap.from) {
      this.fail(
        `records were reordered: record ${gap.from} belongs here, not on line ${this.lineNumber}`,
        gap.line,
      );
    }
  }

  private fail(cause: string, line = this.lineNumber): never {
    throw new AuditFault(`line ${line}: ${cause}`);
  }
}

function countStrings(json: string): number {
  return json.replace(/\\./g, '').split('"').length;
}

function span(from: number, to: number): string {
  return from === to ? `record ${from} was` : `records ${from} to ${to} were`;
}
