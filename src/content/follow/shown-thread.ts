import type { ConversationEvent } from '../../policy/conversation-event';

const MAX_CARRIED = 20;

/**
 * Which thread the tab shows. A new chat is a draft until its first turn gives it an id, so what was typed into
 * the draft is reported again under that id.
 */
export class ShownThread {
  /** Undefined for an app whose address names no thread: the tab has one conversation, across reloads too. */
  id?: string;
  private opened = false;
  private draft = true;
  private typedInDraft: string[] = [];

  constructor(private readonly emit: (event: ConversationEvent) => void) {}

  /** Returns whether a draft has just become this thread. */
  show(thread: string | undefined, appNamesThreads = true): boolean {
    if (this.opened && (thread ? thread === this.id : this.draft)) return false;
    const carried = thread ? this.typedInDraft : [];
    this.id = thread ?? (this.opened || appNamesThreads ? `draft:${randomId()}` : undefined);
    this.opened = true;
    this.draft = !thread;
    this.typedInDraft = [];
    this.emit({ type: 'open', thread: this.id });
    for (const text of carried) this.typed(text);
    return carried.length > 0;
  }

  typed(text: string): void {
    if (this.draft) this.typedInDraft = [...this.typedInDraft, text].slice(-MAX_CARRIED);
    this.emit({ type: 'typed', thread: this.id, text });
  }

  /** The person is going elsewhere, so the next thread is not what the draft became. */
  leaveDraft(): void {
    this.typedInDraft = [];
  }
}

/** `randomUUID` exists only on secure origins. */
function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}
