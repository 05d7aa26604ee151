import { DOCUMENT_LIMITS } from '../../documents/reading';
import type { ConversationEvent, FileProblem } from '../../policy/conversation/conversation-event';
import { FILE_CHOOSER } from '../../protocol/tap-message';
import { onRealInput } from '../listen';
import { readFile } from './read-file';

const MAX_FILES_AT_ONCE = 20;
/** The background indexes a piece at a time, and gives verdicts in between. */
const PIECE_CHARS = 200_000;

export type ReportFiles = (events: ConversationEvent[]) => void;

interface UploadNeeds {
  isOn(): boolean;
  /** Returns where to report files that come now, since another thread may be shown by the time that they are read. */
  reporter(): ReportFiles;
  /** Resolves once the background has taken what was reported. */
  taken(): Promise<unknown> | undefined;
}

/**
 * Reports the files that the person attaches, drops or pastes: as private text, or as files that were not read.
 * Returns a function that waits for the files so far.
 */
export function watchUploads({ isOn, reporter, taken }: UploadNeeds): () => Promise<unknown> {
  const known = new WeakSet<File>();
  let allRead: Promise<unknown> = Promise.resolve();

  function take(list: FileList | null | undefined): void {
    if (!list?.length || !isOn()) return;
    const files = [...list].filter((file) => !known.has(file));
    if (files.length === 0) return;
    for (const file of files) known.add(file);
    const report = reporter();
    report(files.map((file, at) => unread(file, at < MAX_FILES_AT_ONCE ? 'reading' : 'too-many')));
    let room: number = DOCUMENT_LIMITS.text;
    const readings = files.slice(0, MAX_FILES_AT_ONCE).map(async (file) => {
      const { text, problem } = await readFile(file);
      const kept = text.slice(0, room);
      room -= kept.length;
      for (const piece of piecesOf(kept)) {
        report([{ type: 'private', text: piece, origin: file.name, attached: true }]);
        await taken();
      }
      const rest = kept.length < text.length ? 'too-long' : problem;
      report([rest ? unread(file, rest) : { type: 'read-file', name: file.name }]);
    });
    allRead = Promise.all([allRead, ...readings]);
  }

  function onInput(event: Event): void {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof HTMLInputElement) take(target.files);
  }

  // Unlike `change`, `input` also comes out of a shadow root.
  onRealInput(['input'], onInput);
  onRealInput(['drop'], ({ dataTransfer }) => take(dataTransfer?.files));
  onRealInput(['paste'], ({ clipboardData }) => take(clipboardData?.files));
  addEventListener(FILE_CHOOSER, (event) =>
    (event as FocusEvent).relatedTarget?.addEventListener('input', onInput, true),
  );
  return () => allRead;
}

/** Cuts at the end of a line, or else of a word, so that no value is split. */
function* piecesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, start + PIECE_CHARS);
    const cuts = most.length < PIECE_CHARS ? [] : ['\n', ' '].map((sign) => most.lastIndexOf(sign) + 1);
    const length = cuts.find((cut) => cut > PIECE_CHARS / 2) ?? most.length;
    yield most.slice(0, length);
    start += length;
  }
}

function unread({ name }: File, problem: FileProblem): ConversationEvent {
  return { type: 'unread-file', name, problem };
}
