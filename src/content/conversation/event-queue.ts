import type { ConversationEvent } from '../../policy/conversation/conversation-event';

/** The model's words matter only to what comes after them, so they can wait. */
const MODEL_TEXT_MS = 2000;

/** Keeps events in order and joins the model's words, so that an answer costs few messages. */
export class EventQueue {
  private events: ConversationEvent[] = [];
  private urgent = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly report: (events: ConversationEvent[]) => void) {}

  add(event: ConversationEvent): void {
    const last = this.events.at(-1);
    const joins = event.type === 'model' && last?.type === 'model' && last.thread === event.thread;
    if (joins) last.text += event.text;
    else this.events.push(event);
    this.urgent ||= event.type !== 'model';
  }

  /** Reports what was added: at once, unless it is only the model's prose. */
  send(): void {
    if (this.urgent) this.flush();
    else if (this.events.length > 0) this.timer ??= setTimeout(() => this.flush(), MODEL_TEXT_MS);
  }

  flush(): void {
    const { events } = this;
    clearTimeout(this.timer);
    this.events = [];
    this.urgent = false;
    this.timer = undefined;
    if (events.length > 0) this.report(events);
  }
}
