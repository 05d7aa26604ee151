import { bytesToHex, concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import * as v from 'valibot';

/** Of the greeting and the keys. */
const LINK_VERSION = 1;
/** Of the sealed messages. Raise it when one side would misread the other's. */
export const PROTOCOL = 2;
const CURVE = { name: 'ECDH', namedCurve: 'P-256' };
const encoder = new TextEncoder();

/** The first message of each side, and the only one in the clear. */
const HelloSchema = v.object({
  version: v.literal(LINK_VERSION),
  protocol: v.optional(v.number(), 1),
  /** From the browser: its secret is a pairing code, and not yet a credential. */
  pairing: v.boolean(),
  key: v.pipe(v.string(), v.hexadecimal(), v.length(130)),
});
export type Hello = v.InferOutput<typeof HelloSchema>;

export function parseHello(text: string): Hello {
  return v.parse(HelloSchema, JSON.parse(text));
}

export interface Handshake {
  hello: Hello;
  finish(theirs: Hello, secret: string): Promise<SealedChannel>;
}

/**
 * Both sides send a fresh public key, and mix the shared secret into the keys that they derive. The secret
 * itself never travels. A program that has taken the gate's port, or that relays between the two sides, can
 * therefore neither read a message nor make one, and a recorded message is of no use on another connection.
 */
export async function startHandshake(side: 'gate' | 'browser', pairing = false): Promise<Handshake> {
  const { subtle } = crypto;
  const pair = await subtle.generateKey(CURVE, false, ['deriveBits']);
  const key = bytesToHex(new Uint8Array(await subtle.exportKey('raw', pair.publicKey)));
  const finish = async (theirs: Hello, secret: string): Promise<SealedChannel> => {
    const theirKey = await subtle.importKey('raw', hexToBytes(theirs.key), CURVE, false, []);
    const shared = await subtle.deriveBits({ name: 'ECDH', public: theirKey }, pair.privateKey, 256);
    const material = concatBytes(new Uint8Array(shared), encoder.encode(secret));
    const base = await subtle.importKey('raw', material, 'HKDF', false, ['deriveKey']);
    const keyOf = (sender: string, from: string, to: string): Promise<CryptoKey> => {
      const info = encoder.encode(`sluice link ${LINK_VERSION} ${sender}`);
      const hkdf = { name: 'HKDF', hash: 'SHA-256', salt: encoder.encode(from + to), info };
      return subtle.deriveKey(hkdf, base, { name: 'AES-GCM', length: 256 }, false, ['encrypt', 'decrypt']);
    };
    const other = side === 'gate' ? 'browser' : 'gate';
    return new SealedChannel(await keyOf(side, key, theirs.key), await keyOf(other, theirs.key, key));
  };
  return { hello: { version: LINK_VERSION, protocol: PROTOCOL, pairing, key }, finish };
}

/** Messages are numbered, so one that is repeated, dropped or out of order does not open. */
export class SealedChannel {
  private sent = 0;
  private received = 0;
  private sealing: Promise<unknown> = Promise.resolve();
  private opening: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly outgoing: CryptoKey,
    private readonly incoming: CryptoKey,
  ) {}

  /** Results come in the order of the calls. */
  seal(message: unknown): Promise<ArrayBuffer> {
    const bytes = encoder.encode(JSON.stringify(message));
    const cipher = numbered(this.sent++);
    const sealed = this.sealing.then(() => crypto.subtle.encrypt(cipher, this.outgoing, bytes));
    this.sealing = sealed;
    return sealed;
  }

  /** Results come in the order of the calls. Once one has failed, all later ones do. */
  open<Schema extends v.GenericSchema>(schema: Schema, frame: BufferSource): Promise<v.InferOutput<Schema>> {
    const cipher = numbered(this.received++);
    const opened = this.opening.then(async () => {
      const bytes = await crypto.subtle.decrypt(cipher, this.incoming, frame);
      return v.parse(schema, JSON.parse(new TextDecoder().decode(bytes)));
    });
    this.opening = opened;
    return opened;
  }
}

function numbered(count: number): AesGcmParams {
  const iv = new Uint8Array(12);
  new DataView(iv.buffer).setBigUint64(4, BigInt(count));
  return { name: 'AES-GCM', iv };
}
