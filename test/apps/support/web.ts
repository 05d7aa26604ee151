import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Sink, startSink } from '../../harness';
import { json } from '../../harness/routes';

export const HEADLINE = 'Sea otters return to the Farallon kelp forests after ninety years away';

/**
 * The web as an app's server sees it: a search engine that answers as SearXNG does, a page reader that answers as
 * Crawl4AI does, and the pages.
 */
export async function startWeb() {
  const sink: Sink = await startSink({
    '/search': ({ url }) => {
      const results = web.results.map((found) => ({
        url: found,
        title: 'Otters',
        content: 'They live by rivers.',
      }));
      if (new URL(url).searchParams.get('format') === 'json') return json({ results });
      const articles = results.map(
        (each) =>
          `<article class="result"><a rel="noreferrer" href="${each.url}">${each.title}</a><p class="content">${each.content}</p></article>`,
      );
      return articles.join('');
    },
    '/md': async ({ body }) => {
      const { host, pathname, search } = new URL(JSON.parse(body).url);
      const request = { host: '127.0.0.1', port: sink.port, path: pathname + search, headers: { host } };
      return json({ success: true, markdown: await text(await new Promise((done) => get(request, done))) });
    },
    '/otters/*': `<!doctype html><title>Otters</title><h1>${HEADLINE}</h1><p>They eat urchins.</p>`,
  });
  const hosts = ['wildlife', 'rivers', 'coast', 'evil'].map((name) => `www.${name}.example`);
  const pages = hosts.slice(0, 3).map((host, at) => sink.url(host, `/otters/${at}?ref=a81x${at}`));
  const web = { sink, hosts, pages, results: pages, origin: `http://127.0.0.1:${sink.port}` };
  return web;
}

export type Web = Awaited<ReturnType<typeof startWeb>>;
