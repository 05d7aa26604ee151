import { parseUrl } from '../../policy/address';
import type { Proposal } from '../../protocol/content-routes';

const RECENT_MS = 60_000;
/** An app opens its conversation at once, and no model has answered yet. */
const OPENING_MS = 2_000;
/** An app may trim a message or wrap its lines, so only the start of one line is looked for. */
const COMPARED_CHARS = 40;

/** The message that the person has sent last, for telling which request delivers it. */
export class LastMessage {
  private forms: string[] = [];
  private at = Number.NEGATIVE_INFINITY;

  note(text: string): void {
    const [longest = ''] = text
      .split('\n')
      .map((line) => line.trim())
      .sort((a, b) => b.length - a.length);
    const start = [...longest].slice(0, COMPARED_CHARS).join('').toWellFormed();
    const inForm = new URLSearchParams({ '': start }).toString().slice(1);
    this.forms = start ? [start, JSON.stringify(start).slice(1, -1), encodeURIComponent(start), inForm] : [];
    this.at = performance.now();
  }

  /**
   * Whether this looks like the call with which an app opens a conversation, before it sends the text: a write or a
   * socket just as a message is sent or, before the first message, a write of JSON. Trackers seldom label theirs so.
   */
  mayPrecede({ channel, method = 'GET', body }: Proposal): boolean {
    if (method === 'GET' && channel !== 'websocket') return false;
    if (performance.now() - this.at < OPENING_MS) return true;
    return this.at === Number.NEGATIVE_INFINITY && /^application\/json\b/i.test(body?.type ?? '');
  }

  /** Only in the forms in which an app sends text. One that disguises it is no delivery. */
  isIn({ url, body }: Proposal): boolean {
    if (performance.now() - this.at > RECENT_MS) return false;
    const bytes = Uint8Array.from(body?.bytes ?? '', (character) => character.charCodeAt(0));
    const texts = [new TextDecoder().decode(bytes), parseUrl(url)?.search ?? ''];
    return this.forms.some((form) => texts.some((text) => text.includes(form)));
  }
}
