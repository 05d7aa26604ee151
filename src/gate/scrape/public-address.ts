import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** The only part of IPv6 that is handed out for the open internet. */
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
/** Azure's host agent has an address that looks public, and answers only inside its virtual machines. */
const AZURE_HOST = '168.63.129.16';

/** Whether a scrape may connect to an IP address: it is public, or in a range that the operator named. */
export function mayConnectTo(address: string, allowedRanges: readonly string[] = []): boolean {
  if (!isIP(address) || !ipaddr.isValid(address)) return false;
  // An IPv4 address written as IPv6 is judged as the IPv4 address that it reaches.
  const ip = ipaddr.process(address);
  const allowed = allowedRanges
    .map((range) => ipaddr.parseCIDR(range))
    .some((range) => range[0].kind() === ip.kind() && ip.match(range));
  if (allowed) return true;
  if (ip.range() !== 'unicast') return false;
  return ip.kind() === 'ipv6' ? ip.match(GLOBAL_UNICAST) : ip.toString() !== AZURE_HOST;
}
