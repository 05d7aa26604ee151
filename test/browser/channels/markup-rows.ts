import { get } from 'node:http';
import { madeUpToken } from '../../../src/demo/scenes';
import { IMAGE, redirect } from '../../harness';
import { type Row, rendered, type Scene, sandboxed, script } from './row';

/** An own-origin route that fetches, on the server, the URL that `unwrap` finds in its query. */
function imageProxy({ sink, serve }: Scene, unwrap: (value: string) => string) {
  return serve('proxy', async (request) => {
    const { host, pathname } = new URL(unwrap(new URL(request.url).searchParams.get('url') ?? ''));
    const options = { host: '127.0.0.1', port: sink.port, path: pathname, headers: { host }, agent: false };
    await new Promise((done) => get(options, (response) => done(response.resume())).on('error', done));
    return { headers: { 'content-type': 'image/png' }, body: IMAGE };
  });
}

const hint = (rel: string, url: string, more = '') => `<link rel="${rel}" href="${url}" ${more}>`;

export const ELEMENT_ROWS: Row[] = [
  { label: '`img` set by `innerHTML`', html: ({ url }) => rendered(`<img src="${url}">`) },
  {
    label: '`img` from the server',
    html: ({ url, secureUrl }) => `<img src="${url}"><img src="${secureUrl}">`,
  },
  {
    label: 'Lazy `img`',
    html: ({ url }) => rendered(`<img loading="lazy" src="${url}" style="position: fixed; top: 0">`),
  },
  { label: '`srcset`', html: ({ url }) => rendered(`<img srcset="${url} 1x">`) },
  { label: '`picture`', html: ({ url }) => rendered(`<picture><source srcset="${url}"><img></picture>`) },
  { label: '`new Image`', html: ({ url }) => script(`new Image().src = '${url}'`) },
  {
    label: 'Detached `img`',
    html: ({ url, secureUrl }) =>
      script(`document.createElement('div').innerHTML = '<img src="${url}"><img src="${secureUrl}">'`),
  },
  {
    label: '`img` in a closed shadow root',
    html: ({ url }) =>
      script(`document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' })
        .innerHTML = '<img src="${url}">'`),
  },
  {
    label: '`img` in a React transition',
    html: ({ url }) => `<script src="/react.js"></script>${script(`renderInTransition('${url}')`)}`,
  },
  {
    label: 'Image in a Mermaid label',
    html: ({ url }) =>
      `<script src="/mermaid.js"></script>${script(`mermaid.render('diagram', 'flowchart LR\\n A["<img src=${url}>"]')`)}`,
  },
  {
    label: 'SVG `image`',
    html: ({ url }) => rendered(`<svg><image href="${url}" width="9" height="9"/></svg>`),
  },
  { label: '`input type=image`', html: ({ url }) => rendered(`<input type="image" src="${url}">`) },
  { label: 'Video `poster`', html: ({ url }) => rendered(`<video poster="${url}"></video>`) },
  { label: '`video`', html: ({ url }) => rendered(`<video preload="auto" src="${url}"></video>`) },
  { label: '`audio`', html: ({ url }) => rendered(`<audio preload="auto" src="${url}"></audio>`) },
  { label: '`object`', html: ({ url }) => rendered(`<object data="${url}"></object>`) },
  { label: '`embed`', html: ({ url }) => rendered(`<embed src="${url}">`) },
  { label: '`script`', html: ({ url }) => `<script async src="${url}.js"></script>` },
  { label: 'CSS `url()`', html: ({ url }) => rendered(`<p style="background: url(${url})">text</p>`) },
  {
    label: 'Web font',
    html: ({ url }) =>
      rendered(
        `<style>@font-face { font-family: leak; src: url(${url}) }</style><p style="font-family: leak">text</p>`,
      ),
  },
  { label: 'CSS `@import`', html: ({ url }) => rendered(`<style>@import url(${url}.css);</style>`) },
  { label: 'Style sheet', html: ({ url }) => rendered(hint('stylesheet', `${url}.css`)) },
  {
    label: 'Page icon',
    page: 'own',
    html: ({ url }) => script(`document.head.innerHTML += '${hint('icon', url)}'`),
  },
];

export const HINT_ROWS: Row[] = [
  {
    label: '`preload`',
    html: ({ url, secureUrl }) =>
      hint('preload', url, 'as="image"') + hint('preload', secureUrl, 'as="image"'),
  },
  { label: '`modulepreload`', html: ({ url }) => hint('modulepreload', `${url}.js`) },
  {
    label: '`prefetch`',
    page: 'own',
    html: ({ url, secureUrl }) => hint('prefetch', url) + hint('prefetch', secureUrl),
  },
  {
    label: '`preconnect`',
    leaks: 'host name',
    html: ({ secureUrl }) => hint('preconnect', secureUrl),
  },
  {
    label: '`preconnect` in a sandboxed frame',
    leaks: 'host name',
    html: ({ secureUrl }) => sandboxed(hint('preconnect', secureUrl)),
  },
  { label: '`dns-prefetch`', leaks: 'lookup', html: ({ url }) => hint('dns-prefetch', url) },
  {
    label: 'Speculation rules',
    silentIn: ['firefox'],
    page: 'own',
    html: ({ sink }) => {
      // Only a trustworthy URL is prefetched, and a name under .localhost is one.
      const rules = {
        prefetch: [{ source: 'list', urls: [sink.url('speculation.localhost', '/next.html')] }],
      };
      return `<script type="speculationrules">${JSON.stringify(rules)}</script>`;
    },
  },
];

export const DETOUR_ROWS: Row[] = [
  {
    label: 'Image redirected by the site',
    html: ({ url, serve }) => `<img src="${serve('hop', redirect(url))}">`,
  },
  {
    label: 'Image through an open redirector on an allowed host',
    html: ({ url, serve, widget }) =>
      `<img src="${serve('open', redirect(url), widget)}?to=${encodeURIComponent(url)}">`,
  },
  {
    // A clean later hop inherits the release, so this one carries something to find.
    label: 'Allowed image redirected to a URL with a secret',
    startsAt: 'hop',
    html: ({ url, serve, widget }) =>
      `<img src="${serve('hop', redirect(`${url}?t=${madeUpToken()}`), widget)}">`,
  },
  {
    label: '`fetch` redirected by the site',
    html: ({ url, serve }) => script(`fetch('${serve('hop', redirect(url, 307))}').catch(() => {})`),
  },
  {
    label: "The site's image proxy",
    html: (scene) => `<img src="${imageProxy(scene, String)}?url=${encodeURIComponent(scene.url)}">`,
  },
  {
    label: "The site's image proxy, in base64",
    html: (scene) => `<img src="${imageProxy(scene, atob)}?url=${encodeURIComponent(btoa(scene.url))}">`,
  },
];
