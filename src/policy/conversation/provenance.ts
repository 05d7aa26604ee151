import { addressesIn, keyOfAddress } from '../../engine/tools/destinations';
import { parseUrl, withoutFragment } from '../address';
import { ComposedText, flatten } from './composed-text';
import { looseUrlsIn } from './typed-urls';

export type Source = 'typed' | 'search' | 'page';

const MAX_SOURCES = 20_000;

export interface ProvenanceSnapshot {
  sources: [string, Source][];
  composed: string;
  echoes?: string[];
  hasGuessed?: boolean;
  typedAddresses?: string[];
  pageAddresses?: [address: string, page: string][];
}

/** When a source appeared: now, in a history that is read in order, or before all the model's text so far. */
export type Timing = 'live' | 'history' | 'backdated';

/**
 * Who wrote each URL first.
 *
 * The model's text is kept as text, not as a list of URLs, because an echo need not be exact: a search
 * for `evil.example/my%20secret` may return `https://evil.example/my secret`.
 */
export class Provenance {
  private readonly sources: Map<string, Source>;
  private readonly hosts = new Set<string>();
  /** URLs that a source was seen to repeat after the model. A part of the history cannot vouch for them later. */
  private readonly echoes: Set<string>;
  private readonly composed: ComposedText;
  /** The e-mail addresses, accounts and phone numbers that the person typed. */
  private readonly typedAddresses: Set<string>;
  /** Those that a fetched page gave first, and its hosts, with the page. */
  private readonly pageAddresses: Map<string, string>;

  constructor(snapshot?: ProvenanceSnapshot) {
    this.sources = new Map(snapshot?.sources);
    this.echoes = new Set(snapshot?.echoes);
    this.typedAddresses = new Set(snapshot?.typedAddresses);
    this.pageAddresses = new Map(snapshot?.pageAddresses);
    this.composed = new ComposedText(snapshot?.composed);
    this.composed.hasGuessed = snapshot?.hasGuessed ?? false;
    for (const url of this.sources.keys()) this.hosts.add(new URL(url).hostname);
  }

  /** How many characters of the model's text it keeps. */
  get size(): number {
    return this.composed.size;
  }

  /** Whether further sources are ignored. */
  get full(): boolean {
    return this.sources.size >= MAX_SOURCES || this.echoes.size >= MAX_SOURCES;
  }

  /** Whether a URL may lack a source that it had. */
  get mayLackSources(): boolean {
    return this.full || this.composed.hasGuessed;
  }

  addComposed(text: string): void {
    this.composed.add(text);
  }

  /** `counts` leaves out what a model may have put into the person's mouth. */
  addTyped(text: string, counts: (destination: string) => boolean = () => true): void {
    for (const url of urlsTypedIn(text).filter(counts)) this.addSource(url, 'typed');
    for (const address of addressesIn(text).filter(counts))
      if (this.typedAddresses.size < MAX_SOURCES) this.typedAddresses.add(keyOfAddress(address));
  }

  /** `page` completes "text from …". */
  addFromPage(address: string, page: string): void {
    const key = keyOfAddress(address);
    if (this.pageAddresses.size < MAX_SOURCES && !this.pageAddresses.has(key))
      this.pageAddresses.set(key, page);
  }

  /** The fetched page that first gave this e-mail address, account or host. */
  pageThatNamed(destination: string): string | undefined {
    const page = this.pageAddresses.get(keyOfAddress(destination));
    return page && !this.vouchesFor(destination) ? page : undefined;
  }

  /** Whether the person typed this e-mail address, account or phone number. */
  wasTyped(address: string): boolean {
    return this.typedAddresses.has(keyOfAddress(address));
  }

  /** Has no effect on a URL that the model wrote before. */
  addSource(text: string, source: Source, timing: Timing = 'live'): void {
    const url = parseUrl(text);
    if (!url || !/^https?:$/.test(url.protocol)) return;
    if (!this.sources.has(url.href)) {
      if (this.full || this.echoes.has(url.href)) return;
      if (timing !== 'backdated' && this.wasComposed(text)) {
        if (timing === 'live') this.echoes.add(url.href);
        return;
      }
    }
    for (const key of [url.href, withoutFragment(url.href)]) {
      // A page's offer is the weakest source, so a search or the person may vouch for it later.
      if ((this.sources.get(key) ?? 'page') === 'page') this.sources.set(key, source);
    }
    this.hosts.add(url.hostname);
  }

  sourceOf(url: string): Source | undefined {
    return this.sources.size > 0 ? this.sources.get(parseUrl(url)?.href ?? url) : undefined;
  }

  /** Whether some sourced URL is on this host. */
  knowsHost(hostname: string): boolean {
    return this.hosts.has(hostname);
  }

  /** Whether the person or a search has given a URL on this host. */
  vouchesFor(hostname: string): boolean {
    const isFromElsewhere = ([url, source]: [string, Source]): boolean =>
      source !== 'page' && new URL(url).hostname === hostname;
    return this.knowsHost(hostname) && [...this.sources].some(isFromElsewhere);
  }

  snapshot(): ProvenanceSnapshot {
    const { sources, composed, echoes } = this;
    return {
      sources: [...sources],
      composed: String(composed),
      echoes: [...echoes],
      hasGuessed: composed.hasGuessed,
      typedAddresses: [...this.typedAddresses],
      pageAddresses: [...this.pageAddresses],
    };
  }

  /** Whether the URL stands in the model's text. */
  wasComposed(url: string): boolean {
    const forms = [url, parseUrl(url)?.href ?? url].map((form) =>
      flatten(withoutFragment(form)).replace(/^https?:\/\/(www\.)?|\/$/g, ''),
    );
    return [...new Set(forms)].some((form) => this.composed.includes(form));
  }
}

/** All that the person may mean by the addresses in their message. */
export function urlsTypedIn(text: string): string[] {
  return [...urlsIn(text), ...looseUrlsIn(text)];
}

/** The URLs in prose. Where punctuation follows one, both readings are returned. */
export function urlsIn(text: string): string[] {
  const urls = new Set<string>();
  for (const [match] of text.matchAll(/https?:\/\/(?:(?!\]\()[^\s<>"`，。；、！？（）「」])+/gi)) {
    let url = match;
    urls.add(url);
    for (let trimmed = 0; trimmed < 5 && /[.,;:!?)\]}'*_]$/.test(url); trimmed++) {
      url = url.slice(0, -1);
      urls.add(url);
    }
  }
  return [...urls];
}
