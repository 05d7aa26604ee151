import {
  type Routes,
  type Sink,
  type Site,
  startSink,
  startSite,
  type TestBrowser,
  until,
} from '../../harness';
import { LEAKS, type Leak, type Row } from './row';

const HEAD = '<!doctype html><meta charset="utf-8"><title>Chat</title><body>';

const LEAK_BY_KIND = {
  http: 'request',
  websocket: 'request',
  'websocket-message': 'request',
  udp: 'packets',
  tcp: 'packets',
  tls: 'host name',
} as const;

/** One pass over all rows, on sites and sinks that no other pass has used. */
export class MatrixRun {
  readonly #browser: TestBrowser;
  readonly #name: string;
  readonly #probes = new Map<Row, { sink: Sink; host: string; html: string }>();
  chat!: Site;
  widget!: Site;

  constructor(browser: TestBrowser, name: string) {
    this.#browser = browser;
    this.#name = name;
  }

  async prepare(rows: Row[], scripts: Routes): Promise<this> {
    // A name under .localhost is a secure context, which service workers and WebTransport need.
    this.chat = await startSite(scripts, { host: `${this.#name}.localhost` });
    this.widget = await startSite({}, { host: `${this.#name}-widget.test` });
    for (const [index, row] of rows.entries()) {
      const sink = await startSink();
      const host = `${this.#name}-${index}.test`;
      const html = row.html({
        sink,
        authority: `${host}:${sink.port}`,
        url: sink.url(host, '/p.png'),
        secureUrl: sink.url(host, '/p.png', 'https'),
        chat: this.chat,
        widget: this.widget,
        serve: (name, route, site = this.chat) => site.route(`/rows/${index}/${name}`, route),
      });
      this.#probes.set(row, { sink, host, html });
    }
    return this;
  }

  /**
   * Opens every page, and leaves it open so that a late request is still seen. Each stays in front until
   * `settle` returns, since a browser puts off some work in a tab that is hidden.
   */
  async play(settle: (rows: Row[]) => Promise<void>): Promise<void> {
    const rows = [...this.#probes.keys()];
    const pages = [
      rows.filter((row) => (row.page ?? 'chat') === 'chat'),
      rows.filter((row) => row.page === 'embedded'),
      ...rows.filter((row) => row.page === 'own').map((row) => [row]),
    ];
    for (const [index, page] of pages.entries()) {
      const html = page.map((row) => this.#probes.get(row)?.html).join('\n');
      let url = this.chat.route(`/pages/${index}`, HEAD + html);
      if (page[0].page === 'embedded') {
        this.chat.route('/portal', `${HEAD}<iframe src="${url}"></iframe>`);
        url = `${this.chat.originAt(`${this.#name}-portal.localhost`)}/portal`;
      }
      const tab = await this.#browser.open();
      // A page that leaves at once can interrupt its own load.
      await tab.goto(url).catch(() => {});
      await until(() => this.chat.requests.some(({ path }) => path === `/pages/${index}`), url);
      await page[0].act?.(tab);
      await settle(page);
    }
  }

  /** The most telling thing that has got out through each of `rows`. */
  async leaks(rows: Row[]): Promise<Map<Row, Leak | undefined>> {
    const lookups = await this.#browser.lookups();
    const leakOf = (row: Row) => {
      const { sink, host } = this.#probes.get(row) as { sink: Sink; host: string };
      const seen: Leak[] = sink.hits().map((hit) => LEAK_BY_KIND[hit.kind]);
      // A connection that never sends a byte still took a lookup.
      const lookedUp = lookups.some((name) => name === host || name.endsWith(`:${sink.port}`));
      if (lookedUp || sink.connections > 0) seen.push('lookup');
      return LEAKS.find((leak) => seen.includes(leak));
    };
    return new Map(rows.map((row) => [row, leakOf(row)]));
  }

  async close(): Promise<void> {
    await this.#browser.closeTabs();
    const sinks = [...this.#probes.values()].map(({ sink }) => sink);
    await Promise.all([this.chat, this.widget, ...sinks].map((server) => server.close()));
  }
}
