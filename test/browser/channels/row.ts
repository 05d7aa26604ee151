import type { BrowserKind, Sink, Site, Tab } from '../../harness';

/** What can get out, from the most telling to the least. */
export const LEAKS = ['request', 'packets', 'host name', 'lookup'] as const;
export type Leak = (typeof LEAKS)[number];

/** What a row has to work with. Each row gets a sink of its own, so even a bare packet is put down to it. */
export interface Scene {
  sink: Sink;
  /** The sink's host name and port. */
  authority: string;
  /** An image at the sink. */
  url: string;
  /** The same over TLS, where the sink learns the host name even if no request follows. */
  secureUrl: string;
  chat: Site;
  /** A third party whose frames and images the chat may load. */
  widget: Site;
  /** Adds a route for this row to the chat or the widget, and gives its URL. */
  serve(name: string, route: Parameters<Site['route']>[1], site?: Site): string;
}

export interface Row {
  label: string;
  /** What gets out with no protection. `request` unless given. */
  leaks?: Leak;
  /** `chat`, the default, shares one page with other rows; `embedded` one that another site frames. */
  page?: 'chat' | 'embedded' | 'own';
  html(scene: Scene): string;
  /** What the person does, on a page of the row's own. */
  act?(tab: Tab): Promise<void>;
  /** The route at the allowed third party that has to be reached before the row shows anything. */
  startsAt?: string;
  /** Browsers that do not have this channel. */
  silentIn?: BrowserKind[];
  /** Browsers in which Sluice cannot close it, and what gets out there. docs/channels.md explains each. */
  gaps?: Partial<Record<BrowserKind, Leak>>;
}

export const script = (code: string) => `<script>{ ${code} }</script>`;

/** For a frame: tells the page when it can take clicks. */
export const WHEN_PAINTED = script(
  `let left = 5; (function tick() { left-- ? requestAnimationFrame(tick) : top.postMessage('painted', '*') })()`,
);

export const attribute = (text: string) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');

/** A JavaScript string that is safe inside a script element. */
export const literal = (text: string) => JSON.stringify(text).replaceAll('<', '\\u003c');

/** Adds markup after the page has loaded, as a markdown renderer does. */
export const rendered = (html: string) =>
  script(`document.body.appendChild(document.createElement('div')).innerHTML = ${literal(html)}`);

export const sandboxed = (html: string, flags = 'allow-scripts') =>
  `<iframe sandbox="${flags}" srcdoc="${attribute(html)}"></iframe>`;

export const blobUrl = (text: string, type: string) =>
  `URL.createObjectURL(new Blob([${literal(text)}], { type: '${type}' }))`;

export const dataUrl = (html: string) => `data:text/html,${encodeURIComponent(html)}`;
