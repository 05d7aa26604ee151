import { getDomain } from 'tldts';
import type { Channel } from '../request';
import { readUrl } from './read-url';

/** A URL that a request would reach, parsed once. */
export interface Target {
  /** As it was written. */
  raw: string;
  url: Readonly<URL>;
  scheme: string;
  /** Without a final dot. */
  hostname: string;
  /** Given or default. */
  port: string;
  /** The registrable domain, where a tenant of a shared host counts as a subdomain: tenants cost nothing. */
  domain: string;
  channel: Channel;
  sourced: boolean;
  /** A source gave this very URL. A server's redirect is `sourced` too, but may pass on what the model wrote. */
  isSupplied: boolean;
  takesOwnWords: boolean;
  /** It goes to the protected site itself. */
  isOwn: boolean;
  /** Another URL or a tool's argument holds it. */
  isWrapped: boolean;
}

const DEFAULT_PORTS = new Map(Object.entries({ http: '80', ws: '80', https: '443', wss: '443' }));
const AS_HOSTNAME = { extractHostname: false, validateHostname: false };
const RELATIVE = /^(?:\.{0,2}\/|[#?])/;
/** Stands in for an unknown site, so that a relative reference can still be read. */
const NO_SITE = 'https://site.invalid';

/** Channels that open a document, whose script can read the fragment. Other requests never send it. */
export const DOCUMENT_CHANNELS: readonly Channel[] = [
  'link',
  'navigation',
  'form',
  'frame',
  'object',
  'tool',
];

export function parseTarget(
  raw: string,
  facts: Pick<Target, 'channel' | 'sourced' | 'isWrapped'> &
    Partial<Pick<Target, 'isSupplied' | 'takesOwnWords'>>,
  site: string | undefined,
): Target | undefined {
  const url = !raw.startsWith('h') && RELATIVE.test(raw) ? resolve(raw, site ?? NO_SITE) : readUrl(raw);
  if (!url) return undefined;
  const { protocol } = url;
  const scheme = protocol === 'https:' ? 'https' : protocol.slice(0, -1);
  const named = url.hostname;
  const hostname = named.endsWith('.') ? named.slice(0, -1) : named;
  const own = site ?? NO_SITE;
  return {
    raw,
    url,
    scheme,
    hostname,
    port: url.port || (DEFAULT_PORTS.get(scheme) ?? ''),
    domain: domainOf(hostname),
    channel: facts.channel,
    sourced: facts.sourced,
    isSupplied: facts.isSupplied ?? false,
    takesOwnWords: facts.takesOwnWords ?? false,
    isOwn: hostname !== '' && own.includes(hostname) && isSameOrigin(url, own),
    isWrapped: facts.isWrapped,
  };
}

function resolve(reference: string, base: string): URL | undefined {
  return URL.canParse(reference, base) ? new URL(reference, base) : undefined;
}

function domainOf(hostname: string): string {
  const hasThreeLabels = hostname.includes('.', hostname.indexOf('.') + 1);
  if (!hasThreeLabels) return hostname;
  if (hasCommonEnding(hostname)) return hostname.slice(hostname.lastIndexOf('.', hostname.length - 5) + 1);
  return getDomain(hostname, AS_HOSTNAME) || hostname;
}

/** Most names end so. These endings are public, and have no suffix such as `co.uk` below them. */
export function hasCommonEnding(hostname: string): boolean {
  return hostname.endsWith('.com') || hostname.endsWith('.org') || hostname.endsWith('.net');
}

function isSameOrigin(url: URL, site: string): boolean {
  return URL.canParse(site) && url.origin.replace(/^ws/, 'http') === new URL(site).origin;
}

/** The host as it was written, before the parser lower-cased it or turned a number into an address. */
export function writtenHost({ raw }: Target): string {
  return /^[^/\\]*[/\\]{2}(?:[^/\\?#]*@)?(\[[^\]]*\]|[^/\\?#:]*)/.exec(raw)?.[1] ?? '';
}
