import { type ConversationEvent, DRAFT, TAB_THREAD } from '../../policy/conversation/conversation-event';

const MAX_CARRIED = 200;

/**
 * Which thread the tab shows. A new chat is a draft until its first turn gives it an id, so what was typed into
 * the draft or attached to it is reported again under that id.
 */
export class ShownThread {
  /** Undefined for an app whose address names no thread: the tab has one conversation, across reloads too. */
  id?: string;
  private opened = false;
  private draft = true;
  private enteredInDraft: ConversationEvent[] = [];
  /** A stream is being written to the draft, so all of it has to become the thread. */
  private draftHasRun = false;
  /** The threads that such drafts became. */
  private readonly names = new Map<string, string>();

  constructor(private readonly emit: (event: ConversationEvent) => void) {}

  /** Returns whether a draft has just become this thread. */
  show(thread: string | undefined, appNamesThreads = true): boolean {
    if (this.opened && (thread ? thread === this.id : this.draft)) return false;
    const carried = thread ? this.enteredInDraft : [];
    const continues = thread && this.draftHasRun ? (this.id ?? TAB_THREAD) : undefined;
    this.id = thread ?? (this.opened || appNamesThreads ? DRAFT + randomId() : undefined);
    this.opened = true;
    this.draft = !thread;
    this.leaveDraft();
    if (thread && continues !== undefined) this.names.set(continues, thread);
    this.emit({ type: 'open', thread: this.id, continues });
    for (const event of carried) this.enter(event);
    return carried.length > 0;
  }

  /** Reports what the person has typed or attached. */
  enter(event: ConversationEvent): void {
    if (this.draft) this.enteredInDraft = [...this.enteredInDraft, event].slice(-MAX_CARRIED);
    this.emit({ ...event, thread: this.id });
  }

  /** The same for what takes time to read. It goes to the thread that is shown now, or to what this draft becomes. */
  enterLater(): (event: ConversationEvent) => void {
    const { id, draft } = this;
    return (event) => (draft ? this.enter(event) : this.emit({ ...event, thread: id }));
  }

  /** The thread for a run that starts now. */
  startRun(): string {
    this.draftHasRun = this.draft;
    return this.id ?? TAB_THREAD;
  }

  /** The id that a run's thread has by now. */
  nameOf(thread: string): string {
    return this.names.get(thread) ?? thread;
  }

  /** The shown thread's id, and those that it had as a draft. */
  ids(): string[] {
    const thread = this.id ?? TAB_THREAD;
    return [thread, ...this.draftsOf(thread)];
  }

  draftsOf(thread: string): string[] {
    return [...this.names].filter(([, name]) => name === thread).map(([draft]) => draft);
  }

  /** The person is going elsewhere, so the next thread is not what the draft became. */
  leaveDraft(): void {
    this.enteredInDraft = [];
    this.draftHasRun = false;
  }
}

/** `randomUUID` exists only on secure origins. */
function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}
