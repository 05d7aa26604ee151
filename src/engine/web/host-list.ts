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

/** A name's length and first letter, which rule out most names without copying or hashing them. */
const outlineOf = (hostname: string, from: number): number =>
  (hostname.length - from) * 128 + hostname.charCodeAt(from);

/** Finds what is listed for a host or any domain above it, in time independent of the list's length. */
export class HostList<T> {
  readonly #values = new Map<string, T[]>();
  readonly #outlines = new Set<number>();

  add(entry: string, value: T): void {
    const key = normaliseHostEntry(entry);
    if (!key) return;
    this.#outlines.add(outlineOf(key.replace(/:\d+$/, ''), 0));
    this.#values.set(key, [...(this.#values.get(key) ?? []), value]);
  }

  /** `withSubdomains` is false for lists on which a name that strangers can get must not ride along. */
  find(hostname: string, port: string, withSubdomains = true): T[] {
    const found: T[] = [];
    for (let from = 0; from >= 0; from = withSubdomains ? hostname.indexOf('.', from) + 1 || -1 : -1) {
      if (!this.#outlines.has(outlineOf(hostname, from))) continue;
      const name = hostname.slice(from);
      found.push(...(this.#values.get(name) ?? []), ...(this.#values.get(`${name}:${port}`) ?? []));
    }
    return found;
  }
}
