import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, hexToBytes, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import * as v from 'valibot';
import { RecentMap } from '../../engine/recent-map';
import { readValidState, writeState } from '../storage/state-database';
import { throttle } from '../throttle';

const RECORD = 'answers';
const CAPACITY = 5_000;

const RememberedSchema = v.object({
  site: v.string(),
  /** `visited` marks a page that was let out, so that Back, Forward and Reload can return to it. */
  verdict: v.picklist(['allow', 'override', 'block', 'visited']),
  expiresAt: v.number(),
  undoId: v.optional(v.string()),
  /** Keyed hashes of the rules whose evidence the person saw. */
  seen: v.optional(v.array(v.string())),
  /** It is spent when the request goes out. */
  singleUse: v.optional(v.boolean()),
});
export type Remembered = v.InferOutput<typeof RememberedSchema>;

const RecordSchema = v.object({
  version: v.literal(1),
  key: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)),
  answers: v.array(v.tuple([v.string(), RememberedSchema])),
});

/** The person's answers, by a keyed hash of the request, so that the disk never holds the URL. */
export class AnswerMemory {
  readonly ready: Promise<void> = this.load();
  private key: Uint8Array = randomBytes(32);
  private readonly stored = new RecentMap<string, Remembered>(CAPACITY);
  /** Answers given in private windows. */
  private readonly unstored = new RecentMap<string, Remembered>(CAPACITY);
  private readonly saveSoon = throttle(() => this.save(), 500);

  hash(...parts: (string | Uint8Array)[]): string {
    const mac = hmac.create(sha256, this.key);
    for (const part of parts) {
      const bytes = typeof part === 'string' ? utf8ToBytes(part) : part;
      mac.update(utf8ToBytes(`${bytes.length}:`)).update(bytes);
    }
    return bytesToHex(mac.digest().subarray(0, 16));
  }

  recall(hash: string, incognito = false): Remembered | undefined {
    const answer = (incognito ? this.unstored.get(hash) : undefined) ?? this.stored.get(hash);
    return answer && answer.expiresAt > Date.now() ? answer : undefined;
  }

  remember(hash: string, answer: Remembered, incognito = false): void {
    (incognito ? this.unstored : this.stored).set(hash, answer);
    if (!incognito) this.saveSoon();
  }

  /** The ids of the answers that still decide a request. */
  undoIds(): string[] {
    const answers = [...this.stored.values(), ...this.unstored.values()];
    return answers.flatMap(({ undoId, expiresAt }) => (undoId && expiresAt > Date.now() ? undoId : []));
  }

  forget(matches: (answer: Remembered) => boolean): void {
    for (const answers of [this.stored, this.unstored]) {
      for (const [hash, answer] of answers) if (matches(answer)) answers.delete(hash);
    }
    this.saveSoon();
  }

  save(): Promise<void> {
    const answers = [...this.stored].filter(([, answer]) => answer.expiresAt > Date.now());
    return writeState(RECORD, { version: 1, key: bytesToHex(this.key), answers });
  }

  /** A damaged record costs only that Sluice asks again. */
  private async load(): Promise<void> {
    const record = await readValidState(RECORD, RecordSchema);
    // The key is kept from the start, as the hash of a waiting item has to outlive this background.
    if (!record) return this.saveSoon();
    this.key = hexToBytes(record.key);
    for (const [hash, answer] of record.answers) this.stored.set(hash, answer);
  }
}
