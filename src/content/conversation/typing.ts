import { originOf } from '../../policy/address';
import { beforePage, onRealInput } from '../listen';

const MAX_DRAFT_CHARS = 1_000_000;

interface Draft {
  field: HTMLElement;
  /** What trusted events put in, in their order. */
  entered: string;
  /** The field's text after the last trusted edit. */
  lastSeen: string;
  /** What trusted events have asked to insert since then. An editor may cancel them and make the edit itself. */
  offered?: string;
  /** A script has written to the field too, as when a link plants a prompt. */
  mixed: boolean;
  reported?: string;
}

export interface TypingListener {
  /** Text that the person wrote. */
  typed(text: string, field: HTMLElement): void;
  /** Text that the person sent but may not have written. */
  sent(text: string): void;
}

function textOf(field: HTMLElement): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  // biome-ignore lint/performance/useDomNodeTextContent: textContent would join an editor's paragraphs into one word.
  return field.innerText;
}

/** Whether `after` is `before` with one stretch removed, or replaced by text from `offered`. Spacing is the editor's. */
function isOfferedEdit(before: string, after: string, offered: string): boolean {
  const [old = '', now = '', allowed = ''] = [before, after, offered].map((text) => text.replace(/\s/g, ''));
  const most = Math.min(old.length, now.length);
  let head = 0;
  while (head < most && old[head] === now[head]) head++;
  let tail = 0;
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const inserted = now.slice(head, now.length - tail);
  // Doubled, since "ab" put in before an "a" reads as "ba" put in after it.
  return inserted.length <= allowed.length && (allowed + allowed).includes(inserted);
}

/** A field in which a message may be written. Sign-in fields are not read, nor those of a form that posts elsewhere. */
function composerOf(event: Event): HTMLElement | undefined {
  const [target] = event.composedPath();
  if (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) {
    if (target instanceof HTMLInputElement && !['text', 'search', 'url'].includes(target.type))
      return undefined;
    const { form, autocomplete } = target;
    if (/user|password|email|one-time|cc-/.test(autocomplete) || form?.querySelector('input[type=password]'))
      return undefined;
    const action = originOf(form?.getAttribute('action') ?? undefined);
    return action && action !== location.origin ? undefined : target;
  }
  if (!(target instanceof HTMLElement) || !target.isContentEditable) return undefined;
  return target.closest<HTMLElement>('[contenteditable]:not([contenteditable=false])') ?? target;
}

/**
 * Reports what the person writes, when they may be sending it. `execCommand` lets a script fire a trusted
 * `input` event, so only `beforeinput` and `paste` count as writing.
 */
export function watchTyping(listener: TypingListener): void {
  let draft: Draft | undefined;
  let editing = false;

  function begin(event: Event): Draft | undefined {
    const field = composerOf(event);
    if (!field) return undefined;
    const text = textOf(field);
    if (draft?.field !== field || text.trim() === '')
      draft = { field, entered: '', lastSeen: '', mixed: false };
    checkUntouched(draft, text);
    return draft;
  }

  function checkUntouched(current: Draft, text: string): void {
    const { lastSeen, offered } = current;
    if (text.trim() === lastSeen.trim()) return;
    if (offered === undefined || !isOfferedEdit(lastSeen, text, offered)) current.mixed = true;
    current.lastSeen = text;
    current.offered = undefined;
  }

  function enter(current: Draft, text: string): void {
    current.entered = (current.entered + text).slice(-MAX_DRAFT_CHARS);
    current.offered = text;
  }

  function flush(): void {
    if (!draft) return;
    const text = textOf(draft.field);
    if (!text.trim() || text === draft.reported) return;
    draft.reported = text;
    checkUntouched(draft, text);
    if (draft.mixed) listener.sent(text);
    const typed = draft.mixed ? draft.entered : text;
    if (typed.trim()) listener.typed(typed, draft.field);
  }

  onRealInput(['beforeinput'], (event) => {
    const current = begin(event);
    if (!current) return;
    editing = true;
    setTimeout(() => {
      editing = false;
    });
    current.offered ??= '';
    if (event.inputType === 'deleteContentBackward') current.entered = current.entered.slice(0, -1);
    else if (/^insert(Text|FromDrop)$/.test(event.inputType)) enter(current, event.data ?? '');
    else if (/^insert(LineBreak|Paragraph)$/.test(event.inputType)) enter(current, '\n');
  });
  beforePage(['input'], (event) => {
    if (editing && event.isTrusted && draft) {
      draft.lastSeen = textOf(draft.field);
      draft.offered = undefined;
    }
    editing = false;
  });
  onRealInput(['paste'], (event) => {
    const current = begin(event);
    if (current) enter(current, ` ${event.clipboardData?.getData('text/plain') ?? ''} `);
  });
  onRealInput(['compositionend'], (event) => {
    if (draft) enter(draft, event.data);
  });
  const beginRemoval = (event: Event): void => {
    const current = begin(event);
    if (current) current.offered = '';
  };
  onRealInput(['cut'], beginRemoval);
  onRealInput(['keydown'], (event) => {
    // Lexical, for one, deletes on the key itself, so that no `beforeinput` follows.
    if (event.key === 'Backspace' || event.key === 'Delete') beginRemoval(event);
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) flush();
  });
  onRealInput(['pointerdown'], (event) => {
    if (draft && !event.composedPath().includes(draft.field)) flush();
  });
  onRealInput(['focusout', 'submit'], flush);
}
