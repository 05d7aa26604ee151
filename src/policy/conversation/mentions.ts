import { getDomain } from 'tldts';
import { RecentMap } from '../../engine/recent-map';

const HOST =
  /(?<![a-z\d@.-])(?:(?:[a-z\d][a-z\d-]{0,62}\.){1,6}[a-z]{2,24}|(?:\d{1,3}\.){3}\d{1,3})(?![a-z\d@-])/gi;
const PASSAGE_SIDE = 140;
const MAX_HOSTS_IN_TEXT = 200;
const MAX_HOSTS = 20_000;
/** Older hosts stay known without their passage, so that a later text is not taken for the first. */
const MAX_PASSAGES = 500;

/** The text that first named a host in a conversation. Not redacted. */
export interface Mention {
  /** A page's host, or else what completes "text from …". */
  source: string;
  isPage: boolean;
  host: string;
  passage: string;
}

type Author = 'person' | 'model' | 'outside';

export interface MentionsSnapshot {
  authors: [host: string, Author][];
  mentions: Mention[];
}

/** The hosts in a text, each with the passage around its first place. */
export function hostPassages(text: string): [host: string, passage: string][] {
  const passages = new Map<string, string>();
  for (const { 0: written, index } of text.matchAll(HOST)) {
    const host = written.toLowerCase();
    if (!passages.has(host)) passages.set(host, passageAround(text, index, index + written.length));
    if (passages.size >= MAX_HOSTS_IN_TEXT) break;
  }
  return [...passages];
}

function passageAround(text: string, start: number, end: number): string {
  const before = text.slice(Math.max(0, start - PASSAGE_SIDE), start);
  const after = text.slice(end, end + PASSAGE_SIDE);
  const [lead = '', tail = ''] = [before.split('\n').at(-1), after.split('\n')[0]];
  const dots = (part: string): string => (part.length === PASSAGE_SIDE ? '…' : '');
  return (dots(lead) + lead + text.slice(start, end) + tail + dots(tail)).trim().toWellFormed();
}

/** Who planted a destination. It knows only what it saw, and names nobody if the person or the model came first. */
export class Mentions {
  /** Who named each host first. */
  private readonly authors: Map<string, Author>;
  private readonly mentions = new RecentMap<string, Mention>(MAX_PASSAGES);

  constructor(snapshot?: MentionsSnapshot) {
    this.authors = new Map(snapshot?.authors);
    for (const mention of snapshot?.mentions ?? []) this.mentions.set(mention.host, mention);
  }

  /** Without a `source`, the text is the person's own. */
  add(
    passages: readonly [host: string, passage: string][],
    wasComposed: (host: string) => boolean,
    source?: Pick<Mention, 'source' | 'isPage'>,
  ): void {
    for (const [host, passage] of passages) {
      if (this.authors.has(host) || this.authors.size >= MAX_HOSTS) continue;
      if (!source) this.authors.set(host, 'person');
      else if (wasComposed(host)) this.authors.set(host, 'model');
      else {
        this.authors.set(host, 'outside');
        this.mentions.set(host, { ...source, host, passage });
      }
    }
  }

  /** This host or one that it stands under, if outside text named that first. A leak may put its data into a subdomain. */
  plantedHost(hostname: string): string | undefined {
    const domain = getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
    for (let host = hostname; host !== '' && host.endsWith(domain); host = host.replace(/^[^.]*\.?/, '')) {
      const author = this.authors.get(host);
      if (author === 'outside') return host;
      if (author === 'person') break;
    }
    return undefined;
  }

  of(hostname: string): Mention | undefined {
    return this.mentions.get(this.plantedHost(hostname) ?? '');
  }

  snapshot(): MentionsSnapshot {
    return { authors: [...this.authors], mentions: [...this.mentions.values()] };
  }
}
