import { isRecord } from '../json-values';
import { envelopeOf, type Fields, type Id, type Message } from './messages';

export const LIST_CHANGED = 'notifications/tools/list_changed';
const SUBSCRIPTION_KEY = 'io.modelcontextprotocol/subscriptionId';

/**
 * Behind the proxy, a server's list changes whenever the person accepts a definition, even if the server says that
 * it never does. This keeps the client listening for that.
 */
export class ListChanges {
  /** The client's subscriptions to changes of tools, and whether the server has anything to say on each. */
  private readonly subscriptions = new Map<Id, { isServed: boolean }>();
  private isInitialized = false;

  fromClient(message: Message): void {
    const { id, method, params } = message;
    if (method === 'notifications/initialized') this.isInitialized = true;
    if (method === 'notifications/cancelled') this.subscriptions.delete(params?.requestId as Id);
    const wanted = method === 'subscriptions/listen' && envelopeOf(message) && params?.notifications;
    if (id !== undefined && isRecord(wanted) && wanted.toolsListChanged) {
      this.subscriptions.set(id, { isServed: true });
    }
  }

  /** Amends a message on its way to the client. Gives false if the client must not get it. */
  toClient({ id, method, params, result }: Message, inAnswerTo?: string): boolean {
    if (inAnswerTo === 'initialize' || inAnswerTo === 'server/discover') {
      const tools = isRecord(result?.capabilities) && result.capabilities.tools;
      if (isRecord(tools)) tools.listChanged = true;
    }
    if (method === 'notifications/subscriptions/acknowledged' && isRecord(params?.notifications)) {
      const subscription = this.subscriptions.get(
        (params._meta as Fields | undefined)?.[SUBSCRIPTION_KEY] as Id,
      );
      if (subscription) {
        subscription.isServed = Object.keys(params.notifications).length > 0;
        params.notifications.toolsListChanged = true;
      }
    }
    if (method !== undefined || id === undefined) return true;
    // A server ends at once a subscription that it has nothing for.
    if (this.subscriptions.get(id)?.isServed === false) return false;
    this.subscriptions.delete(id);
    return true;
  }

  /** Revision 2026-07-28 has one for each subscription, and the earlier ones have one for the connection. */
  notices(): Message[] {
    const notice = { jsonrpc: '2.0', method: LIST_CHANGED } as const;
    if (this.isInitialized) return [notice];
    return [...this.subscriptions.keys()].map((id) => ({
      ...notice,
      params: { _meta: { [SUBSCRIPTION_KEY]: id } },
    }));
  }
}
