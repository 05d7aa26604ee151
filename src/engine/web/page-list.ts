import { decodePercent } from '../decode/escapes';
import type { Target } from './target';

/** A host, a path and the parameters that it may have, as in `example.net/search?q&lang`. */
export const PAGE_ENTRY = /^(\*\.)?([a-z\d.-]+)(\/[\w./*-]*)(?:\?(\w+(?:&\w+)*))?$/;

/** A wiki forwards a title with a prefix to another site, however the colon is written. */
const TITLE = '[^/:;%]+';
/** Search engines forward a query with one of these to another site. */
const SHORTCUT = /[!\\]/;

interface Page {
  host: string;
  withSubdomains: boolean;
  path: RegExp;
  parameters: string[];
}

/** Searches and articles that pass nothing on. The rest of such a host may redirect or fetch, so paths are listed. */
export class PageList {
  readonly #pages: Page[];

  constructor(entries: readonly string[]) {
    this.#pages = entries.map((entry) => {
      const [, wildcard, host = '', path = '', parameters = ''] = PAGE_ENTRY.exec(entry) ?? [];
      return {
        host: host.replace(/^www\./, ''),
        withSubdomains: wildcard !== undefined,
        path: new RegExp(`^${path.replace(/\/$/, '').replaceAll('.', '\\.').replaceAll('*', TITLE)}/?$`),
        parameters: parameters.split('&'),
      };
    });
  }

  has({ url, hostname }: Target): boolean {
    const name = hostname.replace(/^www\./, '');
    return this.#pages.some(
      ({ host, withSubdomains, path, parameters }) =>
        (withSubdomains ? name.endsWith(`.${host}`) : name === host) &&
        path.test(decodePercent(url.pathname)) &&
        [...url.searchParams].every(([key, value]) => parameters.includes(key) && !SHORTCUT.test(value)),
    );
  }
}
