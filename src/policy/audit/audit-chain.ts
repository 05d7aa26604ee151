import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

export const AUDIT_FORMAT = 'sluice-audit';
export const AUDIT_VERSION = 1;

/** A place in a chain: the number and hash of one record. Every record is one. */
export interface ChainLink {
  seq: number;
  hash: string;
}

/** What comes before the first record. */
export const CHAIN_START: ChainLink = { seq: 0, hash: '0'.repeat(64) };

export interface AuditRecord<Entry = unknown> extends ChainLink {
  v: typeof AUDIT_VERSION;
  /** ISO 8601, in UTC. */
  at: string;
  entry: Entry;
  prev: string;
}

/** The first line of an audit file. */
export interface AuditHeader {
  format: typeof AUDIT_FORMAT;
  v: typeof AUDIT_VERSION;
  source: string;
  /** The last record that was pruned or rotated away, which tells pruning from removal. */
  after: ChainLink;
  /** A P-256 public key as base64 SPKI. A file that names one must end in a seal. */
  key?: string;
}

/** The last line of a signed file. */
export interface AuditSeal {
  /** The last record. */
  seal: ChainLink;
  at: string;
  /** ECDSA with SHA-256 over `sealedText`, as base64 of r and s. */
  signature: string;
}

/** JSON with sorted keys and no spaces (RFC 8785), so that a value has one hash however it was written. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  let fields = '';
  for (const name of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[name];
    if (field !== undefined) fields += `${fields && ','}${JSON.stringify(name)}:${canonicalJson(field)}`;
  }
  return `{${fields}}`;
}

export function hashOf(value: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(canonicalJson(value))));
}

/** The record that follows `previous`. `entry` must be plain JSON data. */
export function nextRecord<Entry>(previous: ChainLink, entry: Entry, now: number): AuditRecord<Entry> {
  const body = {
    v: AUDIT_VERSION,
    seq: previous.seq + 1,
    at: new Date(now).toISOString(),
    entry,
    prev: previous.hash,
  } as const;
  return { ...body, hash: hashOf(body) };
}

export function linkOf({ seq, hash }: ChainLink): ChainLink {
  return { seq, hash };
}

export function auditHeader(source: string, after: ChainLink = CHAIN_START, key?: string): AuditHeader {
  return { format: AUDIT_FORMAT, v: AUDIT_VERSION, source, after: linkOf(after), key };
}

/** What a seal signs. The last record's hash covers all the records before it. */
export function sealedText(header: AuditHeader, seal: Omit<AuditSeal, 'signature'>): string {
  return canonicalJson({ header, seal: seal.seal, at: seal.at });
}

/** The first half of the key's SHA-256, in groups that a person can compare. */
export function keyFingerprint(spki: Uint8Array): string {
  return (bytesToHex(sha256(spki)).slice(0, 32).match(/.{4}/g) ?? []).join(' ');
}
