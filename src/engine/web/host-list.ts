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

/** Finds what is listed for a host or any domain above it, in time independent of the list's length. */
export class HostList<T> {
  /** By host name, and then by port. An entry without a port is under `''`. */
  readonly #values = new Map<string, Map<string, Set<T>>>();

  add(entry: string, value: T): void {
    const [hostname, port = ''] = normaliseHostEntry(entry)?.split(/:(?=\d+$)/) ?? [];
    if (!hostname) return;
    const byPort = this.#values.get(hostname) ?? new Map<string, Set<T>>();
    this.#values.set(hostname, byPort.set(port, (byPort.get(port) ?? new Set<T>()).add(value)));
  }

  /** `withSubdomains` is false for lists on which a name that strangers can get must not ride along. */
  find(hostname: string, port: string, withSubdomains = true): T[] {
    let found: T[] = [];
    for (let from = 0; from >= 0; from = withSubdomains ? hostname.indexOf('.', from) + 1 || -1 : -1) {
      const byPort = this.#values.get(hostname.slice(from));
      if (byPort) found = [...found, ...(byPort.get('') ?? []), ...((port && byPort.get(port)) || [])];
    }
    return found;
  }
}
