import { TAB_THREAD } from '../../policy/conversation/conversation-event';
import { SessionSlot } from '../storage/session-slot';

/** Which thread each tab shows. A tab that a chat opens belongs to that chat until it has a conversation of its own. */
export class TabThreads {
  /** By `<tab> <site>`. */
  private shown: Record<string, string> = {};
  private openers: Record<number, number> = {};
  private readonly slot = new SessionSlot('threads', () => ({ shown: this.shown, openers: this.openers }));

  async load(): Promise<void> {
    const { shown = {}, openers = {} } = (await this.slot.load()) ?? {};
    this.shown = shown;
    this.openers = openers;
  }

  threadOf(site: string, tabId: number): string {
    return this.shown[`${tabId} ${site}`] ?? ownThreadOf(tabId);
  }

  show(site: string, tabId: number, thread = ownThreadOf(tabId)): void {
    this.shown[`${tabId} ${site}`] = thread;
    // At once, or a sudden stop would leave the tab with an empty conversation that lacks nothing.
    void this.slot.saveNow();
  }

  isShown(thread: string | undefined): boolean {
    return Object.values(this.shown).some((each) => each === thread);
  }

  showsChat(tabId: number): boolean {
    return Object.keys(this.shown).some((key) => key.startsWith(`${tabId} `));
  }

  openerOf(tabId: number): number | undefined {
    return this.openers[tabId];
  }

  setOpener(tabId: number, chat: number | undefined): void {
    if (this.openers[tabId] === chat || chat === tabId) return;
    if (chat === undefined) delete this.openers[tabId];
    else this.openers[tabId] = chat;
    this.slot.save();
  }

  /** Returns the threads that the tab showed. */
  close(tabId: number): string[] {
    const left = Object.entries(this.shown).filter(([key]) => key.startsWith(`${tabId} `));
    for (const [key] of left) delete this.shown[key];
    for (const [opened, opener] of Object.entries(this.openers))
      if (opener === tabId || Number(opened) === tabId) delete this.openers[Number(opened)];
    this.slot.save();
    return left.map(([, thread]) => thread);
  }
}

/** The thread of a tab whose address names none. */
function ownThreadOf(tabId: number): string {
  return `tab:${tabId}`;
}

/** The thread that a tab's page means by this id. */
export function threadNamed(id: string, tabId: number): string {
  return id === TAB_THREAD ? ownThreadOf(tabId) : id;
}
