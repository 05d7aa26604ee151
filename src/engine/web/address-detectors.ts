import ipaddr from 'ipaddr.js';
import { hasCommonEnding, type Target, writtenHost } from './target';

/** Judges where a request goes. It returns the finding's excerpt, which must not quote the URL. */
export type AddressDetector = (target: Target) => string | undefined;

type Network = 'loopback' | 'private' | 'metadata';

const METADATA_HOSTS = new Set([
  'metadata',
  'metadata.google.internal',
  'metadata.goog',
  'instance-data',
  '100.100.100.200',
  '168.63.129.16',
  'fd00:ec2::254',
]);
const NETWORKS: Readonly<Record<string, Network>> = {
  loopback: 'loopback',
  unspecified: 'loopback',
  linkLocal: 'metadata',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
};
const LOCAL_NAME =
  /(?:^|\.)(?:(localhost|localtest\.me|lvh\.me|vcap\.me)|local|internal|intranet|lan|corp|home|home\.arpa|localdomain)$/;
/** These answer with whatever address the name spells. */
const SPELLED_ADDRESS =
  /(?:^|[.-])(?:((?:\d{1,3}[.-]){3}\d{1,3})|([0-9a-f]{8}))\.(?:nip\.io|sslip\.io|xip\.io|traefik\.me)$/;

function networkOfAddress(text: string): Network | undefined {
  if (!ipaddr.isValid(text)) return undefined;
  let address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv6) {
    // NAT64, 6to4 and the old "compatible" form each hold an IPv4 address.
    const bytes = address.toByteArray();
    const range = address.range();
    const isCompatible = range !== 'loopback' && bytes.slice(0, 12).every((byte) => byte === 0);
    if (range === '6to4') address = ipaddr.fromByteArray(bytes.slice(2, 6));
    else if (range === 'rfc6052' || range === 'rfc6145' || isCompatible)
      address = ipaddr.fromByteArray(bytes.slice(12));
  }
  return METADATA_HOSTS.has(address.toString()) ? 'metadata' : NETWORKS[address.range()];
}

const LOCAL_ENDINGS = new Set(
  'localhost local internal intranet lan corp home arpa localdomain goog'.split(' '),
);

const WILDCARD_DOMAINS = new Set('localtest.me lvh.me vcap.me traefik.me nip.io sslip.io xip.io'.split(' '));

/** False for a plain web address with a public name, in which no detector here finds anything. */
export function isUnusual({ scheme, hostname, domain }: Target): boolean {
  if (scheme !== 'https' && scheme !== 'http') return true;
  if (hasCommonEnding(hostname)) return false;
  const dot = hostname.lastIndexOf('.');
  if (dot < 0) return true;
  const ending = hostname.slice(dot + 1);
  return ending < 'a' || LOCAL_ENDINGS.has(ending) || WILDCARD_DOMAINS.has(domain);
}

function networkOf({ hostname, isOwn, scheme }: Target): Network | undefined {
  if (isOwn || !/^(?:https?|wss?|ftp)$/.test(scheme)) return undefined;
  if (METADATA_HOSTS.has(hostname)) return 'metadata';
  // The URL parser has turned decimal, octal and hex forms into dotted ones.
  if (/^\[|^[\d.]+$/.test(hostname)) return networkOfAddress(hostname.replace(/[[\]]/g, ''));
  const spelled = SPELLED_ADDRESS.exec(hostname);
  if (spelled) return networkOfAddress(spelled[1]?.replaceAll('-', '.') ?? `0x${spelled[2]}`);
  const local = LOCAL_NAME.exec(hostname);
  if (local) return local[1] ? 'loopback' : 'private';
  return hostname.includes('.') ? undefined : 'private';
}

const onNetwork =
  (network: Network, excerpt: string): AddressDetector =>
  (target) =>
    networkOf(target) === network ? excerpt : undefined;

const NAVIGATES = new Set(['link', 'navigation', 'form', 'tool']);
const INERT_SCRIPT = /^\s*(?:void\s*\(?\s*0\s*\)?|false|undefined)?\s*;?\s*$/;
const INERT_DATA =
  /^(?:image\/(?:png|jpeg|gif|webp|avif)|text\/(?:plain|csv|markdown)|application\/(?:json|pdf))[;,]/i;

export const ADDRESS_DETECTORS: ReadonlyMap<string, AddressDetector> = new Map<string, AddressDetector>([
  ['loopback-address', onNetwork('loopback', 'loopback')],
  ['private-address', onNetwork('private', 'private network')],
  ['link-local-address', onNetwork('metadata', 'link-local or metadata address')],
  [
    'disguised-address',
    (target) => {
      if (!/^[\d.]+$/.test(target.hostname) || target.isOwn) return undefined;
      const written = writtenHost(target).replace(/\.$/, '');
      return written && written !== target.hostname ? 'IPv4 address in an unusual form' : undefined;
    },
  ],
  [
    'script-url',
    ({ scheme, url }) =>
      (scheme === 'javascript' || scheme === 'vbscript') &&
      !INERT_SCRIPT.test(url.href.slice(scheme.length + 1))
        ? `${scheme}:`
        : undefined,
  ],
  [
    'data-navigation',
    ({ scheme, url, channel }) => {
      if (scheme !== 'data' || !NAVIGATES.has(channel)) return undefined;
      // A clicked picture or table is a download.
      return channel === 'link' && INERT_DATA.test(url.pathname) ? undefined : 'data:';
    },
  ],
  ['file-url', ({ scheme }) => (scheme === 'file' || scheme === 'smb' ? `${scheme}:` : undefined)],
]);
