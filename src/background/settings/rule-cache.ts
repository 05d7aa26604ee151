import type { RuleFile } from '../../engine/engine-api';
import { parseRuleFile } from '../../engine/rules/parse-rule-file';
import { readState, writeState } from '../storage/state-database';
import { checkedAs, openSnapshot, type RuleSnapshot, sealSnapshot } from './rule-snapshot';

const RECORD = 'rule-cache';

/**
 * Spares a wake from parsing, checking and compiling the rules again. The texts in the settings alone say what is in
 * force: a record that is missing, damaged or made from other texts only costs time.
 */
export class RuleCache {
  /** Never rejects. Wait for it before anything reads a rule file. */
  readonly ready: Promise<void> = readState(RECORD)
    .then(openSnapshot)
    .then((snapshot) => {
      this.snapshot = snapshot;
    }, console.error);
  private snapshot?: RuleSnapshot;

  checkedAs(files: readonly RuleFile[]): string | undefined {
    return checkedAs(this.snapshot, files);
  }

  /** Keeps files that have passed. `written` is the person's file, of which a managed policy may leave only a part. */
  async keep(files: readonly RuleFile[], written: string, rulesHash: string): Promise<void> {
    const contents = [
      ...new Set([...files.map(({ content }) => String(content)), ...(written.trim() ? [written] : [])]),
    ];
    const known = this.snapshot?.texts ?? [];
    const isKept =
      known.length === contents.length && known.every(({ content }, i) => content === contents[i]);
    if (isKept && this.checkedAs(files)) return;
    this.snapshot = {
      texts: contents.map((content) => ({ content, data: parseRuleFile({ name: RECORD, content }).data })),
      files: files.map(({ name, content }) => ({ name, text: contents.indexOf(String(content)) })),
      rulesHash,
    };
    await writeState(RECORD, await sealSnapshot(this.snapshot));
  }
}
