import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import * as v from 'valibot';
import { Provenance } from '../../policy/conversation/provenance';
import { messageOf } from '../../policy/explain-issues';
import { CaseSchema } from '../../policy/verdict/case';
import { Refusal } from '../http/http-guards';
import { readLimited } from '../http/read-limited';
import type { Pipeline } from '../judging/pipeline';
import type { ScrapeConfig } from '../state/config';

export const SEARCH_PREFIX = '/searxng';
export const SEARCH_PATH = `${SEARCH_PREFIX}/search`;
/** Khoj gives up after 60 s. The person and the request share this much of them. */
export const PATIENCE_SECONDS = 55;
/** What Khoj sends beside the query. Nothing else is passed on, since only the query is judged. */
const SETTINGS = ['language', 'country', 'categories'];

/** Khoj sends SearXNG no header, so its token is the password in the address. */
export function asBearer(authorization: string | undefined): string | undefined {
  const [, basic] = /^Basic +(\S+)$/i.exec(authorization ?? '') ?? [];
  return basic ? `Bearer ${Buffer.from(basic, 'base64').toString().split(':')[1]}` : authorization;
}

/**
 * Passes Khoj's searches on to SearXNG, and remembers what they list. Khoj shows the page its results only after
 * it has read them, so nothing else can tell a read of a result from one of an address that the model made up.
 */
export class Searches {
  private provenance = new Provenance();

  listed(url: string): boolean {
    return this.provenance.sourceOf(url) !== undefined;
  }

  /** An address that the model chose stays its own, even if a search returns it later. */
  noteRead(url: string): void {
    if (!this.listed(url)) this.provenance.addComposed(`\n${url}\n`);
  }

  /** Gives SearXNG's page of results, or throws a `Refusal`. */
  async relay(
    { path, app, signal }: { path: string; app: string; signal: AbortSignal },
    pipeline: Pipeline,
    { searxng, timeoutSeconds, maxBytes }: ScrapeConfig,
  ): Promise<string> {
    if (!searxng) throw new Refusal(404, 'gate.yaml names no search server in scrape.searxng');
    const asked = new URL(path, searxng).searchParams;
    const query = asked.get('q');
    if (!query) throw new Refusal(400, 'the query "q" is missing');
    const { reason } = await pipeline.check({
      case: v.parse(CaseSchema, { tool: 'web_search', args: { query } }),
      bytes: query.length,
      lineage: { app },
      waitSeconds: PATIENCE_SECONDS - timeoutSeconds,
      signal: () => signal,
    });
    if (this.provenance.mayLackSources) this.provenance = new Provenance();
    // The results go to the record that has their query, even if another search replaces it meanwhile.
    const { provenance } = this;
    provenance.addComposed(`\n${query}\n`);
    if (reason) throw new Refusal(403, reason);

    const url = new URL(`${searxng.replace(/\/+$/, '')}/search`);
    url.searchParams.set('q', query);
    for (const [name, value] of asked) {
      if (SETTINGS.includes(name) && /^[a-z-]{2,8}$/i.test(value)) url.searchParams.set(name, value);
    }
    const limit = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))]);
    const html = await load(url, limit, maxBytes).catch((error) => {
      throw new Refusal(502, `the search at ${url.origin} failed: ${messageOf(error)}`);
    });
    for (const link of resultLinks(html)) provenance.addSource(link, 'search');
    return html;
  }
}

async function load(url: URL, signal: AbortSignal, maxBytes: number): Promise<string> {
  const { ok, status, body } = await fetch(url, { signal, redirect: 'error' });
  if (ok && body) return (await readLimited(body, maxBytes)).toString();
  await body?.cancel();
  throw new Error(`it answered with status ${status}`);
}

/** The links within `<article class="result">`. The rest of the page repeats the query. */
function resultLinks(html: string): string[] {
  const links: string[] = [];
  const open: [DefaultTreeAdapterTypes.ParentNode, inResult: boolean][] = [[parse(html), false]];
  for (const [parent, inResult] of open) {
    for (const node of parent.childNodes) {
      if (!('tagName' in node)) continue;
      const { class: classes = '', href } = Object.fromEntries(
        node.attrs.map(({ name, value }) => [name, value]),
      );
      if (inResult && node.tagName === 'a' && href) links.push(href);
      open.push([node, inResult || (node.tagName === 'article' && classes.split(/\s+/).includes('result'))]);
    }
  }
  return links;
}
