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
  readonly #values = new Map<string, T[]>();
  #hasPorts = false;

  add(entry: string, value: T): void {
    const key = normaliseHostEntry(entry);
    if (!key) return;
    this.#hasPorts ||= /:\d+$/.test(key);
    this.#values.set(key, [...(this.#values.get(key) ?? []), value]);
  }

  /** `withSubdomains` is false for lists on which a name that strangers can get must not ride along. */
  find(hostname: string, port: string, withSubdomains = true): T[] {
    const found: T[] = [];
    for (let from = 0; from >= 0; ) {
      const name = hostname.slice(from);
      const values = this.#values.get(name);
      if (values) found.push(...values);
      if (this.#hasPorts) found.push(...(this.#values.get(`${name}:${port}`) ?? []));
      from = withSubdomains ? hostname.indexOf('.', from) + 1 || -1 : -1;
    }
    return found;
  }
}
