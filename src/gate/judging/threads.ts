import { RecentMap } from '../../engine/recent-map';
import type { BudgetSnapshot } from '../../policy/conversation/budget';
import { type Mode, stricterMode } from '../../policy/verdict/mode';
import { Rate } from '../http/rate';
import type { GateConfig } from '../state/config';

const MAX_THREADS = 5_000;
const MAX_RUNS = 16;

/** What a conversation shares with all its sub-agents. */
export interface ThreadGroup {
  /** The topmost thread's id. */
  thread?: string;
  run?: string;
  /** Calls so far, in its latest runs. */
  calls: Map<string, number>;
  rate: Rate;
  budget?: BudgetSnapshot;
}

interface Thread {
  group: ThreadGroup;
  parent?: Thread;
  /** The strictest mode that its calls have asked for. */
  mode: Mode;
}

export interface Lineage {
  app: string;
  thread?: string;
  run?: string;
  parent?: string;
  subagent?: boolean;
  mode?: Mode;
}

export interface Admission {
  group: ThreadGroup;
  /** The loosest mode that this call may have. */
  mode: Mode;
  denial?: 'rate' | 'run-cap';
}

/** Remembers the conversations that call the gate, for their caps, their budget and their sub-agents. */
export class Threads {
  private readonly threads = new RecentMap<string, Thread>(MAX_THREADS);

  constructor(private readonly limits: GateConfig['limits']) {}

  /** Counts a call. Those that name no thread and no run share one family for their app. */
  admit(call: Lineage, now: number): Admission {
    const parent = call.parent === undefined ? undefined : this.find(call.app, call.parent);
    const id = call.thread ?? call.parent;
    const thread = this.find(call.app, id, id === call.parent ? undefined : parent, call.run);
    const asked = call.mode ?? 'relaxed';
    // With no id, one caller's wish would bind every other caller of the app.
    if (id !== undefined || call.run !== undefined) thread.mode = stricterMode(thread.mode, asked);
    let mode = asked;
    for (let each: Thread | undefined = thread; each; each = each.parent)
      mode = stricterMode(mode, each.mode);

    const { group } = thread;
    // A sub-agent works within its parent's run, so it cannot get a fresh count by naming another.
    const isChild = call.subagent || call.parent !== undefined || thread.parent !== undefined;
    group.run = isChild ? (group.run ?? call.run) : call.run;
    if (!group.rate.take(now)) return { group, mode, denial: 'rate' };
    if (group.run === undefined) return { group, mode };
    const calls = (group.calls.get(group.run) ?? 0) + 1;
    group.calls.set(group.run, calls);
    return { group, mode, denial: calls > this.limits.callsPerRun ? 'run-cap' : undefined };
  }

  /** A thread keeps the parent that it was first seen with. */
  private find(app: string, id?: string, parent?: Thread, run?: string): Thread {
    const key = JSON.stringify(id === undefined ? [app, null, run] : [app, id]);
    const thread = this.threads.get(key) ?? {
      parent,
      mode: 'relaxed',
      group: parent?.group ?? {
        thread: id,
        calls: new RecentMap(MAX_RUNS),
        rate: new Rate(this.limits.callsPerMinute),
      },
    };
    this.threads.set(key, thread);
    return thread;
  }
}
