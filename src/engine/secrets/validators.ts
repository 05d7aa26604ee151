import type { Surroundings, Validator } from '../detector-api';
import { tokenChecksum } from './checksums';

const PLACEHOLDER =
  /^[$%<{[(*]|[({[]|^(?:true|false|null|none|nil|undefined|required|optional|string|reset|forgot|change|changeme|hidden|redacted|example|test|postgres|mysql|root|admin|guest|pass|passw(?:or)?d|secret|x+|\.+)$|your|placeholder|^(?:process|os|env|self|this|config|settings|options|args|req|request|user|secrets|vars?)\./i;
/** Claims that tie a token to a person or give it powers, as opposed to those that sign one file's address. */
const MEDIA_CLAIMS = /"(?:path|url|file|img|image|obj|key|resource)"\s*:/;
const PERSON_CLAIMS = /"(?:email|role|scopes?|scp|name|user_?(?:id|name)?)"\s*:/i;

function hasChecksum(token: string): boolean {
  return token.length === 40 && tokenChecksum(token.slice(4, 34)) === token.slice(34);
}

/** False for a slug or an identifier that happens to follow a token's prefix. */
function isNotWords(value: string): boolean {
  const pieces = value.split(/[-_./]/);
  const word =
    /^(?:(?:[A-Z]?[a-z]{2,14}|[A-Z]{2,14})\d{0,2}|(?:[A-Z][a-z]{2,12}){2,}|[a-z]{2,12}(?:[A-Z][a-z]{2,12})+|\d{0,4}|[A-Za-z]\d?)$/;
  return !pieces.every((piece) => word.test(piece));
}

/** A headline in capitals may hold one of the prefixes too, but has no digit and many vowels. */
function isAwsKeyId(value: string, { text, start }: Surroundings): boolean {
  const startsWord = value.startsWith('AKIA') && !/[A-Z]/.test(text[start - 1] ?? '');
  return /\d/.test(value) || startsWord || !/(?:[aeiou].*){7}/i.test(value);
}

function isKeyValue(value: string): boolean {
  // `pk` marks a publishable key.
  if (/^pk(?:[._-]|eyJ|live|test)|^your|^(.)\1+$/i.test(value)) return false;
  const caseChanges = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (/\d/.test(value) || caseChanges > 3) && isNotWords(value);
}

function decodeSegment(segment = ''): string {
  try {
    return atob(segment.replaceAll('-', '+').replaceAll('_', '/'));
  } catch {
    return '';
  }
}

/** Image hosts sign each address with a JWT that names the file and opens nothing else. */
function isCredentialJwt(token: string): boolean {
  const [header, claims] = token.split('.', 2).map(decodeSegment);
  if (!/"(?:alg|typ)"/.test(header ?? '') && !claims?.startsWith('{"')) return false;
  return !MEDIA_CLAIMS.test(claims ?? '') || PERSON_CLAIMS.test(claims ?? '');
}

function isPassword(value: string, { text, start }: Surroundings): boolean {
  if (PLACEHOLDER.test(value) && !/^[^$<{[(][^([{]*\d/.test(value)) return false;
  // Meeting and file-sharing links carry a code under this name: a short one, or a long hash.
  const isShareCode = /(?:^|[^\w;])pwd=$/i.test(text.slice(Math.max(0, start - 5), start));
  if (isShareCode && (value.length < 7 || value.length > 20)) return false;
  // After "password:" or "password is", a plain word is more likely the rest of a sentence.
  const assigned = /\S=$|["']$/.test(text.slice(Math.max(0, start - 2), start));
  return assigned || (value.length >= 6 && /[\d!@#$%^*+]/.test(value));
}

function isUrlPassword(value: string, { text, start }: Surroundings): boolean {
  const repeatsUser = text.endsWith(`/${value}:`, start);
  return !PLACEHOLDER.test(value) && !repeatsUser && !/^\d+[?#]/.test(value);
}

export const SECRET_VALIDATORS: Readonly<Record<string, Validator>> = {
  'crc32-base62': hasChecksum,
  'crc32-base62-fails': (token) => !hasChecksum(token.slice(0, 40)),
  'not-words': isNotWords,
  'aws-key-id': isAwsKeyId,
  jwt: isCredentialJwt,
  password: isPassword,
  'url-password': isUrlPassword,
  'key-value': isKeyValue,
};
