import { isLoopbackName, parseUrl } from '../address';

export interface Approach {
  url: string;
  method: string;
  topLevel: boolean;
  /** Absent when the person or the browser started the request. */
  initiator?: string;
}

/**
 * Whether the shield refuses a request. A rebinding name looks like any other host, so a shielded port is
 * closed under every name but loopback's own. Any site may link to the daemon's bare front page.
 */
export function isShielded(ports: readonly number[], approach: Approach): boolean {
  const url = ports.length > 0 ? parseUrl(approach.url) : undefined;
  if (!url || !ports.includes(Number(url.port))) return false;
  if (!isLoopbackName(url.hostname)) return true;
  if (approach.initiator === undefined) return false;
  const from = parseUrl(approach.initiator);
  if (from && (isLoopbackName(from.hostname) || from.protocol.endsWith('-extension:'))) return false;
  return !(approach.topLevel && approach.method === 'GET' && url.href === `${url.origin}/`);
}
