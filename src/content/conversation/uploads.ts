import type { ConversationEvent, FileProblem } from '../../policy/conversation/conversation-event';
import { FILE_CHOOSER } from '../../protocol/tap-message';

const MAX_FILE_BYTES = 500_000;
const MAX_FILES_AT_ONCE = 20;
/** These can pass for text, and hold none that the model is given as it stands. */
const NOT_TEXT = /^(%PDF-|\{\\rtf)/;

/** Reports the files that the person attaches, drops or pastes: as private text, or as files that were not read. */
export function watchUploads(isOn: () => boolean, report: (events: ConversationEvent[]) => void): void {
  const known = new WeakSet<File>();

  function take(event: Event, list: FileList | null | undefined): void {
    if (!event.isTrusted || !list?.length || !isOn()) return;
    const files = [...list].filter((file) => !known.has(file));
    for (const [at, file] of files.entries()) {
      known.add(file);
      if (at < MAX_FILES_AT_ONCE) void eventsOf(file).then(report);
    }
    if (files.length > MAX_FILES_AT_ONCE)
      report(files.slice(MAX_FILES_AT_ONCE).map((file) => unread(file, 'too-many')));
  }

  function onInput(event: Event): void {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement) take(event, target.files);
  }

  // Unlike `change`, `input` also comes out of a shadow root.
  addEventListener('input', onInput, true);
  addEventListener('drop', (event) => take(event, event.dataTransfer?.files), true);
  addEventListener('paste', (event) => take(event, event.clipboardData?.files), true);
  addEventListener(FILE_CHOOSER, (event) =>
    (event as FocusEvent).relatedTarget?.addEventListener('input', onInput, true),
  );
}

async function eventsOf(file: File): Promise<ConversationEvent[]> {
  const text = await readText(file.slice(0, MAX_FILE_BYTES));
  if (text === undefined) return [unread(file, 'failed')];
  if (text.includes('\0') || NOT_TEXT.test(text)) return [unread(file, 'not-text')];
  const events: ConversationEvent[] = text ? [{ type: 'private', text, origin: file.name }] : [];
  if (file.size > MAX_FILE_BYTES) events.push(unread(file, 'too-long'));
  else if (text.includes('\ufffd')) events.push(unread(file, 'encoding'));
  return events;
}

/** Unlike `Blob.text()`, `FileReader` follows a byte order mark, with which Windows saves UTF-16. */
function readText(blob: Blob): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(typeof reader.result === 'string' ? reader.result : undefined);
    reader.readAsText(blob);
  });
}

function unread({ name }: File, problem: FileProblem): ConversationEvent {
  return { type: 'unread-file', name, problem };
}
