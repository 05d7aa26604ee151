import type * as v from 'valibot';
import browser from 'webextension-polyfill';
import { messageOf, parseOrExplain } from '../policy/explain-issues';
import type { Reply, Route } from '../protocol/route';

export type Sender = browser.Runtime.MessageSender;
type Handler<Input, Output> = (input: Input, sender: Sender) => Output | Promise<Output>;

/** Checks who sent each message and what it holds, before any handler sees it. */
export class Router {
  private readonly routes = new Map<string, { route: Route; handler: Handler<unknown, unknown> }>();

  /** Handlers run only once `ready` has resolved. */
  constructor(private readonly ready: () => Promise<unknown>) {
    browser.runtime.onMessage.addListener((message: unknown, sender: Sender) => this.reply(message, sender));
  }

  on<Schema extends v.GenericSchema, Output>(
    route: Route<Schema, Output>,
    handler: Handler<v.InferOutput<Schema>, NoInfer<Output>>,
  ): void {
    this.routes.set(route.name, { route, handler });
  }

  private async reply(message: unknown, sender: Sender): Promise<Reply<unknown>> {
    try {
      const { type, payload } = (message ?? {}) as { type?: unknown; payload?: unknown };
      const known = typeof type === 'string' ? this.routes.get(type) : undefined;
      if (!known) throw new Error('The message has no known "type".');
      if (known.route.from !== roleOf(sender)) throw new Error(`This sender may not send "${type}".`);
      const input = parseOrExplain(known.route.input, payload);
      await this.ready();
      return { ok: true, value: await known.handler(input, sender) };
    } catch (error) {
      return { ok: false, error: messageOf(error) };
    }
  }
}

function roleOf(sender: Sender): Route['from'] | undefined {
  if (sender.id !== browser.runtime.id) return undefined;
  if (sender.url?.startsWith(browser.runtime.getURL(''))) return 'ui';
  return sender.tab?.id === undefined ? undefined : 'content';
}
