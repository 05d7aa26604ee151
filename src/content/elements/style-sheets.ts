import { LazyMap } from '../../apps/common/lazy-map';
import { originOf, parseUrl, withoutFragment } from '../../policy/address';
import { classifyFirstParty } from '../../policy/verdict/first-party';
import type { Frame } from '../frame';

const MAX_SHEETS = 12;
/** A page can spell a code by which of a sheet's files it loads, so they pass unasked only if there are this few. */
const MAX_CHOICES = 3;
/** The browser writes every address in a rule in this one form. */
const ADDRESS = /url\("((?:[^"\\]|\\.)*)"\)/g;

/** Finds out which of the page's linked style sheets names a URL. */
export class StyleSheets {
  private readonly named = new LazyMap(readCopy);
  private readonly choices = new Set<string>();

  constructor(
    private readonly frame: Frame,
    private readonly isStopped: (url: string) => boolean,
  ) {}

  /** Whether a sheet of another origin names it. The site's own sheets may be the model's work. */
  async vouchesFor(url: string): Promise<boolean> {
    const site = this.frame.config?.site;
    const foreign = linkedSheets().filter((sheet) => originOf(sheet) !== site?.origin);
    const [sheet] = site && !foreign.includes(url) ? await this.naming(url, foreign) : [];
    if (!site || !sheet) return false;
    // The app's own library may have many fonts beside it.
    if (originOf(sheet) === originOf(url) && classifyFirstParty(site, { url: sheet, channel: 'style' }))
      return true;
    for (const choice of await this.named.of(sheet)) this.choices.add(choice);
    return this.choices.size <= MAX_CHOICES;
  }

  /** The linked sheets that name this URL. */
  async naming(url: string, sheets = linkedSheets()): Promise<string[]> {
    const loaded = sheets.filter((sheet) => !this.isStopped(sheet)).slice(0, MAX_SHEETS);
    const named = await Promise.all(loaded.map((sheet) => this.named.of(sheet)));
    return loaded.filter((_, at) => named[at]?.has(withoutFragment(url)));
  }
}

/** The addresses of the sheets that the document links or imports. */
function linkedSheets(): string[] {
  const visit = (sheet: CSSStyleSheet | null): string[] => [
    ...(sheet?.href && /^https?:/.test(sheet.href) ? [sheet.href] : []),
    ...rulesOf(sheet).flatMap((rule) => (rule instanceof CSSImportRule ? visit(rule.styleSheet) : [])),
  ];
  return [...new Set([...document.styleSheets].flatMap(visit))];
}

function rulesOf(sheet: CSSStyleSheet | null): CSSRule[] {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    // It came from another origin without CORS.
    return [];
  }
}

function urlsOf(sheet: CSSStyleSheet | null): string[] {
  return rulesOf(sheet).flatMap((rule) => [
    ...[...rule.cssText.matchAll(ADDRESS)].flatMap(([, address = '']) => {
      const url = parseUrl(address, sheet?.href ?? undefined);
      return url ? withoutFragment(url.href) : [];
    }),
    ...(rule instanceof CSSImportRule ? urlsOf(rule.styleSheet) : []),
  ]);
}

/**
 * No script may read a sheet from another origin, so the page links it again with CORS. That request meets the
 * floor as the first did. The copy applies to no medium, and the page's scripts cannot reach it to add a rule.
 */
function readCopy(href: string): Promise<Set<string>> {
  const host = Object.assign(document.createElement('div'), { hidden: true });
  const link = document.createElement('link');
  Object.assign(link, { rel: 'stylesheet', media: 'not all', crossOrigin: 'anonymous', href });
  host.attachShadow({ mode: 'closed' }).append(link);
  return new Promise((resolve) => {
    const done = (): void => {
      resolve(new Set(urlsOf(link.sheet)));
      host.remove();
    };
    for (const type of ['load', 'error']) link.addEventListener(type, done);
    document.documentElement.append(host);
  });
}
