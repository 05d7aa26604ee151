import { type CallScope, covers } from '../../policy/tools/call-scope';
import type { GateCall } from '../../policy/tools/gate-call';
import type { ScopeKind } from '../../policy/tools/tool-policy';
import type { AllowedTool } from '../../protocol/overview';
import { SessionSlot } from '../storage/session-slot';

const MAX_KEPT = 200;

/** The tools that the person has allowed for a conversation. A folder's name is private, so none goes to disk. */
export class AllowedTools {
  /** The newest first. */
  list: AllowedTool[] = [];
  private readonly slot = new SessionSlot('allowed-tools', () => this.list);
  readonly ready: Promise<void> = this.slot.load().then((list) => {
    this.list = list ?? [];
  });

  add(scope: CallScope, site: string, undoId: string): void {
    this.list = [{ ...scope, site, undoId }, ...this.list].slice(0, MAX_KEPT);
    this.slot.save();
  }

  cover(call: GateCall): ScopeKind | undefined {
    const kinds = this.list.filter((scope) => covers(scope, call)).map(({ kind }) => kind);
    return kinds.includes('recipient') ? 'recipient' : kinds[0];
  }

  /** Returns those that it removed. */
  remove(matches: (allowed: AllowedTool) => boolean): AllowedTool[] {
    const removed = this.list.filter(matches);
    this.list = this.list.filter((each) => !removed.includes(each));
    this.slot.save();
    return removed;
  }
}
