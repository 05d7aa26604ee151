import { createHmac, timingSafeEqual } from 'node:crypto';

/** Who is asking. `app` is set when the token is good for that app alone. */
export interface Caller {
  app?: string;
}

/** A token that speaks for one app, so that its holder cannot borrow another app's looser policy. */
export function appToken(token: string, app: string): string {
  return `${app}.${createHmac('sha256', token).update(`app ${app}`).digest('hex')}`;
}

export function authenticate(authorization: string | undefined, token: string): Caller | undefined {
  const given = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '';
  const app = /^([a-z][a-z0-9-]{0,31})\./.exec(given)?.[1];
  const expected = Buffer.from(app ? appToken(token, app) : token);
  const offered = Buffer.from(given);
  // A token's length is no secret.
  return offered.length === expected.length && timingSafeEqual(offered, expected) ? { app } : undefined;
}
