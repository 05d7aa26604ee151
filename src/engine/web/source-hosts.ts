import { decodePercent } from '../decode/escapes';
import type { Sources } from '../engine-api';

const BARE_HOST = /^(?:https?:\/\/)?([a-z\d_-]+(?:\.[a-z\d_-]+)+)(?:\/(?:favicon\.ico)?)?$/i;

/** The host, if the address is no more than the name, front page or icon of a host that a source named. */
export function sourceHostOf(address: string, sources: Sources | undefined): string | undefined {
  const host = sources && BARE_HOST.exec(address)?.[1]?.toLowerCase();
  return host && (sources.hasHost(host) || sources.hasHost(`www.${host}`)) ? host : undefined;
}

/** Whether a parameter's value or a path segment only repeats a sourced URL or its host. */
export function repeatsSource(value: string, sources: Sources | undefined): boolean {
  if (!sources || !value.includes('.')) return false;
  const address = decodePercent(value);
  return (
    sourceHostOf(address, sources) !== undefined || (address.startsWith('http') && sources.hasUrl(address))
  );
}
