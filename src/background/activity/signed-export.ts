import { type AuditSeal, auditHeader, keyFingerprint, sealedText } from '../../policy/audit/audit-chain';
import type { ExportPart } from '../../protocol/options-routes';
import { type ActivityDatabase, readLog } from './activity-database';

const PART_SIZE = 2_000;

function base64(bytes: ArrayBuffer): string {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

/** Made on first use. No script can read the private half, not even Sluice's own. */
async function signingKeys(database: ActivityDatabase): Promise<CryptoKeyPair> {
  const stored = await database.get('keys', 'signing');
  if (stored) return stored;
  const made = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, [
    'sign',
    'verify',
  ]);
  // Of two callers that both found none, the first one's key stays.
  const { store, done } = database.transaction('keys', 'readwrite');
  const first = await store.get('signing');
  await Promise.all([first ?? store.add(made, 'signing'), done]);
  return first ?? made;
}

export async function signingFingerprint(database: ActivityDatabase): Promise<string> {
  const { publicKey } = await signingKeys(database);
  return keyFingerprint(new Uint8Array(await crypto.subtle.exportKey('spki', publicKey)));
}

/** The header, the oldest records and the seal, all as of one moment. */
export async function beginExport(database: ActivityDatabase): Promise<ExportPart & { seal: string }> {
  const { publicKey, privateKey } = await signingKeys(database);
  const key = base64(await crypto.subtle.exportKey('spki', publicKey));
  const { state, records } = await readLog(database, 0, PART_SIZE);
  const header = auditHeader('extension', state.after, key);
  const unsigned = { seal: state.head, at: new Date().toISOString() };
  const signature = await crypto.subtle.sign(
    { name: 'ECDSA', hash: 'SHA-256' },
    privateKey,
    new TextEncoder().encode(sealedText(header, unsigned)),
  );
  const seal: AuditSeal = { ...unsigned, signature: base64(signature) };
  const part = partOf(records, state.head.seq);
  return { ...part, text: lineOf(header) + part.text, seal: lineOf(seal) };
}

export async function continueExport(
  database: ActivityDatabase,
  from: number,
  to: number,
): Promise<ExportPart> {
  const { state, records } = await readLog(database, from, PART_SIZE);
  if (state.after.seq >= from) throw new Error('The log was pruned during the export. Export it again.');
  return partOf(
    records.filter((record) => record.seq <= to),
    to,
  );
}

function partOf(records: readonly { seq: number }[], to: number): ExportPart {
  const last = records.at(-1)?.seq ?? to;
  return { text: records.map(lineOf).join(''), rest: last < to ? { from: last + 1, to } : undefined };
}

/** Escapes what could hide or turn text round for someone who reads the file. The JSON value stays the same. */
function lineOf(value: unknown): string {
  const json = JSON.stringify(value).replace(
    /[^\x20-\x7e]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `${json}\n`;
}
