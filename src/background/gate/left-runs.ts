import { RecentMap } from '../../engine/recent-map';
import type { GateCall } from '../../policy/tools/gate-call';
import { maySend } from '../../policy/tools/tool-policy';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';

const MAX_THREADS = 1_000;
const CATCH_UP_MS = 3_000;

/** Runs that go on while no tab shows their conversation, so that no stream tells what their tools return. */
export class LeftRuns {
  /** Who has read something unseen in each thread. A thread's history does not hold its sub-agents' steps. */
  private readonly unseen = new RecentMap<string, 'agent' | 'sub-agent' | 'unknown'>(MAX_THREADS);

  constructor(private readonly needs: { conversations: Conversations; tabs: TabSites }) {
    needs.conversations.recorded.add(({ type, history }, { thread }) => {
      const startsRun = type === 'user' && !history;
      if (startsRun && this.unseen.get(thread) === 'unknown') this.unseen.delete(thread);
    });
  }

  /** The gate lets an agent read while no browser is connected, and a background that has stopped forgets. */
  noteNewLink(): void {
    for (const thread of this.needs.conversations.hiddenThreads())
      if (this.unseen.get(thread) !== 'sub-agent') this.unseen.set(thread, 'unknown');
  }

  noteAllowed(call: GateCall, own: Followed): void {
    const readsPrivate = !['plan', 'search', 'fetch'].includes(call.policy?.kind ?? 'fetch');
    if (!readsPrivate || this.needs.conversations.isShown(own)) return;
    if (call.subagent) this.unseen.set(own.thread, 'sub-agent');
    else if (!this.unseen.has(own.thread)) this.unseen.set(own.thread, 'agent');
  }

  /** Has the conversation's tab read what it has missed. Gives whether all private text is known then. */
  async catchUp(call: GateCall, own: Followed): Promise<boolean> {
    const { thread } = own;
    const isKnown =
      this.needs.conversations.isShown(own) ||
      (maySend(call.policy?.kind) && (await this.askPage(own)) && this.unseen.get(thread) === 'agent');
    if (isKnown) this.unseen.delete(thread);
    return !this.unseen.has(thread);
  }

  private async askPage({ site, tabId, thread }: Followed): Promise<boolean> {
    if (!(await this.needs.tabs.showing(site)).includes(tabId)) return false;
    return (await tellFrame({ tabId, frameId: 0 }, 'read-thread', thread, CATCH_UP_MS)) === true;
  }
}
