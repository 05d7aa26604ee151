/** Lower case and punycode, with the port only if one was given. Takes `*.example.net` and whole URLs too. */
export function normaliseHostEntry(entry: string): string | undefined {
  const authority = entry
    .trim()
    .replace(/^[a-z]+:\/\//i, '')
    .replace(/^\*?\./, '')
    .replace(/\/$/, '');
  if (/[/?#@*\s]/.test(authority)) return undefined;
  try {
    const port = /:(\d+)$/.exec(authority)?.[1];
    const hostname = new URL(`http://${authority}`).hostname.replace(/\.$/, '');
    return port ? `${hostname}:${Number(port)}` : hostname;
  } catch {
    return undefined;
  }
}

const OUTLINE_MASK = 0xfff;

/** A name's length and first two letters, which rule out most names without copying or hashing them. */
const outlineOf = (hostname: string, from: number): number =>
  ((hostname.length - from) * 709 + hostname.charCodeAt(from) * 31 + (hostname.charCodeAt(from + 1) | 0)) &
  OUTLINE_MASK;

/** Finds what is listed for a host or any domain above it, in time independent of the list's length. */
export class HostList<T> {
  /** By host name, and then by port. An entry without a port is under `''`. */
  readonly #values = new Map<string, Map<string, Set<T>>>();
  readonly #outlines = new Uint8Array(OUTLINE_MASK + 1);

  add(entry: string, value: T): void {
    const [hostname, port = ''] = normaliseHostEntry(entry)?.split(/:(?=\d+$)/) ?? [];
    if (!hostname) return;
    this.#outlines[outlineOf(hostname, 0)] = 1;
    const byPort = this.#values.get(hostname) ?? new Map<string, Set<T>>();
    this.#values.set(hostname, byPort.set(port, (byPort.get(port) ?? new Set<T>()).add(value)));
  }

  /** `withSubdomains` is false for lists on which a name that strangers can get must not ride along. */
  find(hostname: string, port: string, withSubdomains = true): T[] {
    let found: T[] = [];
    for (let from = 0; from >= 0; from = withSubdomains ? hostname.indexOf('.', from) + 1 || -1 : -1) {
      if (this.#outlines[outlineOf(hostname, from)] === 0) continue;
      const byPort = this.#values.get(hostname.slice(from));
      if (byPort) found = [...found, ...(byPort.get('') ?? []), ...((port && byPort.get(port)) || [])];
    }
    return found;
  }
}
