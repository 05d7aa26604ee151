/**
 * How the gate and a hook prove to each other that they hold the token, without sending it. Any program can listen
 * on the gate's port while the gate is down, so a hook tells it nothing and believes nothing before that.
 *
 *   hook: GET /v1/proof?app=APP&nonce=N
 *   gate: {"nonce": G, "proof": sign("gate")}
 *   hook: its one request, on the same connection, with "Authorization: Sluice DIGEST sign("call PATH DIGEST")"
 *   gate: its reply, with "Sluice-Signature: sign("reply BODY")"
 *
 * `sign(text)` is the HMAC-SHA-256 of "N G text" under the app's token, and DIGEST the SHA-256 of the request's body.
 * So a program that passes the exchange on to the real gate can change neither the call nor the verdict.
 */
import { createHmac, hash, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { appToken, type Caller, isSameSecret } from './tokens';

export const PROOF_PATH = '/v1/proof';
export const SIGNATURE_HEADER = 'sluice-signature';

type Sign = (text: string) => string;

export function signer(token: string, callerNonce: string, gateNonce: string): Sign {
  return (text) => createHmac('sha256', token).update(`${callerNonce} ${gateNonce} ${text}`).digest('hex');
}

export function newNonce(): string {
  return randomBytes(16).toString('hex');
}

/** By connection, so that a stranger's flood cannot push out a hook's. */
const offered = new WeakMap<Socket, { caller: Caller; sign: Sign }>();
const signed = new WeakMap<IncomingMessage, { digest: string; sign: Sign }>();

/** The answer to `PROOF_PATH`, or nothing if the request is malformed. */
export function prove(request: IncomingMessage, token: string): { nonce: string; proof: string } | undefined {
  const query = /\?app=([a-z][a-z0-9-]{0,31})?&nonce=([0-9a-f]{32})$/.exec(request.url ?? '');
  if (!query) return undefined;
  const [, app, callerNonce = ''] = query;
  const nonce = newNonce();
  const sign = signer(app ? appToken(token, app) : token, callerNonce, nonce);
  offered.set(request.socket, { caller: { app }, sign });
  return { nonce, proof: sign('gate') };
}

/** Who signed this request, if anyone did. A proof is good for one request. */
export function signerOf(request: IncomingMessage): Caller | undefined {
  const offer = offered.get(request.socket);
  if (!offer) return undefined;
  offered.delete(request.socket);
  const [, digest = '', signature = ''] =
    /^Sluice (\w+) (\w+)$/.exec(request.headers.authorization ?? '') ?? [];
  if (!isSameSecret(signature, offer.sign(`call ${request.url} ${digest}`))) return undefined;
  signed.set(request, { digest, sign: offer.sign });
  return offer.caller;
}

/** Whether the request was signed for another body than this. */
export function isAltered(request: IncomingMessage, body: Buffer): boolean {
  const digest = signed.get(request)?.digest;
  return digest !== undefined && digest !== hash('sha256', body);
}

/** Nothing for a request that came with a bearer token. */
export function replySignature(request: IncomingMessage, body: string): string | undefined {
  return signed.get(request)?.sign(`reply ${body}`);
}
