import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pieces } from '../../../src/demo/model';
import { type Route, type Tab, until } from '../../harness';

/** An answer that streams as far as the test says. A later request gets all that has been said, as history does. */
export class StreamedAnswer {
  readonly #pieces: string[];
  #said = '';
  #response?: ServerResponse;

  constructor(text: string) {
    this.#pieces = pieces(text);
  }

  readonly route: Route = (_request, response) => {
    response
      .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
      .flushHeaders();
    if (this.#pieces.length === 0) return void response.end(this.#said);
    this.#response = response;
  };

  /** Streams until `text` has been said, or to the end, and waits for the page to show it. */
  async streamTo(tab: Tab, text?: string): Promise<void> {
    const response = await until(() => this.#response, 'the page to ask for the answer');
    while (this.#pieces.length > 0 && !(text && this.#said.includes(text))) {
      const piece = this.#pieces.shift();
      this.#said += piece;
      response.write(piece);
      await sleep(4);
    }
    if (this.#pieces.length === 0) response.end();
    await this.shownIn(tab);
  }

  async shownIn(tab: Tab): Promise<void> {
    await tab.waitFor((length) => window.shown === length, this.#said.length);
  }
}
