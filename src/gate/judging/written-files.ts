import type { Written } from '../../engine/detector-api';
import { mayBeScript, scriptsNamedIn } from '../../engine/tools/scripts';
import { isKnown, replaceStandIns } from '../../engine/tools/stand-ins';
import { programOf } from '../../policy/tools/call-scope';
import type { GateCall } from '../../policy/tools/gate-call';
import { stringsIn } from '../json-values';

/** For all conversations together. Those that wrote longest ago are forgotten first. */
const MAX_CHARS = 32_000_000;
const COST_PER_FILE = 10_000;
const MAX_NOTE_CHARS = 1_000;

/** What each conversation's allowed calls wrote, so that a script is judged by its text when it runs. */
export class WrittenFiles {
  private readonly threads = new Map<string, Map<string, string>>();
  private size = 0;

  add(call: GateCall, written: readonly Written[] = []): void {
    if (written.length === 0) return;
    const key = keyOf(call);
    const note = noteOf(call);
    const files = this.threads.get(key) ?? new Map<string, string>();
    this.threads.delete(key);
    this.threads.set(key, files);
    for (const { path, text, change } of written) {
      const before = files.get(path);
      const after = isKnown(text)
        ? textAfter(before, text, change)
        : textAfter(before, text + note, mayBeScript(path, before ?? '') ? 'append' : change);
      files.set(path, after);
      this.size += costOf(after) - costOf(before);
    }
    for (const [oldest, dropped] of this.threads) {
      if (this.size <= MAX_CHARS) break;
      for (const text of dropped.values()) this.size -= costOf(text);
      this.threads.delete(oldest);
    }
  }

  /** The files that a call's arguments name, and those that these name in turn. */
  namedIn(call: GateCall): Record<string, string> | undefined {
    const files = this.threads.get(keyOf(call));
    if (!files) return undefined;
    const note = noteOf(call);
    // A command's own log must not end the answer for that command.
    const isOwnOutput = (text: string): boolean =>
      text.endsWith(note) && replaceStandIns(text.replaceAll(note, ''), '') === '';
    const named = scriptsNamedIn(stringsIn(call.case.args).join('\n'), files).filter(
      ([path, text]) => mayBeScript(path, text) || !isOwnOutput(text),
    );
    return named.length > 0 ? Object.fromEntries(named) : undefined;
  }
}

/** Follows text that is known only when a call runs, so that the person sees the change and earlier answers end. */
function noteOf(call: GateCall): string {
  const writer = programOf(call) ?? stringsIn(call.case.args).join(' ');
  return `\n# Changed by: ${writer.slice(0, MAX_NOTE_CHARS).replace(/\s+/g, ' ')}\n`;
}

function keyOf({ app, thread }: GateCall): string {
  return JSON.stringify([app, thread]);
}

function costOf(text: string | undefined): number {
  return text === undefined ? 0 : COST_PER_FILE + text.length;
}

/** An edit that cannot be placed is added, so that none of its text goes unread. */
function textAfter(before: string | undefined, text: string, change: Written['change']): string {
  if (before === undefined || change === 'whole') return text;
  if (change === 'append') return before + text;
  const isPlaced = change.replaces !== '' && before.split(change.replaces, 3).length === 2;
  return isPlaced ? before.replace(change.replaces, () => text) : `${before}\n${text}`;
}
