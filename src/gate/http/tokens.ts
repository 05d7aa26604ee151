import { createHmac, timingSafeEqual } from 'node:crypto';

/** Who is asking. `app` is set when the token is good for that app alone. */
export interface Caller {
  app?: string;
}

/** A token that speaks for one app, so that its holder cannot borrow another app's looser policy. */
export function appToken(token: string, app: string): string {
  return `${app}.${createHmac('sha256', token).update(`app ${app}`).digest('hex')}`;
}

/** The app that a token names, if it is not the main one. */
export function appOf(token: string): string | undefined {
  return /^([a-z][a-z0-9-]{0,31})\./.exec(token)?.[1];
}

export function authenticate(authorization: string | undefined, token: string): Caller | undefined {
  const given = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
  const app = appOf(given);
  return isSameSecret(given, app ? appToken(token, app) : token) ? { app } : undefined;
}

export function isSameSecret(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  // A token's length is no secret.
  return a.length === b.length && timingSafeEqual(a, b);
}
