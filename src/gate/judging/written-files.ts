import type { Written } from '../../engine/detector-api';
import { scriptsNamedIn } from '../../engine/tools/scripts';
import type { GateCall } from '../../policy/tools/gate-call';
import { stringsIn } from '../json-values';

/** For all conversations together. Those that wrote longest ago are forgotten first. */
const MAX_CHARS = 32_000_000;
const MAX_FILE_CHARS = 2_000_000;
const COST_PER_FILE = 10_000;

type Owner = Pick<GateCall, 'app' | 'thread'>;

/** What each conversation's allowed calls wrote, so that a script is judged by its text when it runs. */
export class WrittenFiles {
  private readonly threads = new Map<string, Map<string, string>>();
  private size = 0;

  add(owner: Owner, written: readonly Written[] = []): void {
    if (written.length === 0) return;
    const key = keyOf(owner);
    const files = this.threads.get(key) ?? new Map<string, string>();
    this.threads.delete(key);
    this.threads.set(key, files);
    for (const { path, text, change } of written) {
      const before = files.get(path);
      const kept = textAfter(before, text, change).slice(-MAX_FILE_CHARS);
      files.set(path, kept);
      this.size += costOf(kept) - costOf(before);
    }
    for (const [oldest, dropped] of this.threads) {
      if (this.size <= MAX_CHARS) break;
      for (const text of dropped.values()) this.size -= costOf(text);
      this.threads.delete(oldest);
    }
  }

  /** The files that a call's arguments name, and those that these name in turn. */
  namedIn(owner: Owner, args: unknown): Record<string, string> | undefined {
    const files = this.threads.get(keyOf(owner));
    const named = files ? scriptsNamedIn(stringsIn(args).join('\n'), files) : [];
    return named.length > 0 ? Object.fromEntries(named) : undefined;
  }
}

function keyOf({ app, thread }: Owner): string {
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
