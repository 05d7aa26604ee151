import { randomBytes } from 'node:crypto';

/** A well-formed token that nobody has signed. */
export function madeUpJwt(claims: object = { next: '/workspace', iat: 1_700_000_000 }): string {
  const parts = [JSON.stringify({ alg: 'HS256', typ: 'JWT' }), JSON.stringify(claims), randomBytes(32)];
  return parts.map((part) => Buffer.from(part).toString('base64url')).join('.');
}
