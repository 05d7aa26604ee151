import type * as v from 'valibot';
import browser from 'webextension-polyfill';
import type { Reply, Route } from './route';

/** Sends a message to the background. Rejects with an error that names the cause. */
export async function call<Schema extends v.GenericSchema, Output>(
  route: Route<Schema, Output>,
  payload: v.InferInput<Schema>,
): Promise<Output> {
  const reply = (await browser.runtime.sendMessage({ type: route.name, payload })) as
    | Reply<Output>
    | undefined;
  if (!reply) throw new Error("Sluice's background did not answer.");
  if (!reply.ok) throw new Error(reply.error);
  return reply.value;
}

/** What the background broadcasts to the extension's pages when anything that they show has changed. */
export const CHANGED = 'changed';

/** Returns a function that stops listening. */
export function onChanged(listener: () => void): () => void {
  const receive = (message: unknown, sender: browser.Runtime.MessageSender): undefined => {
    if (message === CHANGED && !sender.tab) listener();
  };
  browser.runtime.onMessage.addListener(receive);
  return () => browser.runtime.onMessage.removeListener(receive);
}
