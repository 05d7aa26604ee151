import { type DecisionEntry, decidedBy } from '../../policy/audit/activity-entry';
import type { EngineHost } from '../settings/engine-host';
import type { ActivityLog } from './activity-log';

const WINDOW_MS = 10_000;
const MAX_PER_WINDOW = 300;

export type Logged = Omit<DecisionEntry, 'kind' | 'rulesHash' | 'decidedBy' | 'destination'> & {
  incognito?: boolean;
  /** Called only for an entry that is written, since redacting costs as much as judging. */
  destination: () => string;
};

const APPS_OWN: readonly Logged['basis'][] = ['local', 'own-origin', 'dependency'];

/** The app's own style sheets and icons come with every page load, and would bury what the person looks for. */
function isAppsOwn({ verdict, basis, channel, findings }: Logged): boolean {
  return verdict === 'allow' && channel !== 'tool' && findings.length === 0 && APPS_OWN.includes(basis);
}

/** Writes decisions to the activity log. A storm becomes one entry with a count, and cannot flush out the rest. */
export class DecisionLog {
  private readonly windows = new Map<string, { count: number; last?: Logged }>();

  constructor(
    private readonly activity: ActivityLog,
    private readonly engines: EngineHost,
  ) {}

  record(logged: Logged): void {
    if (logged.incognito || isAppsOwn(logged)) return;
    const key = `${logged.site} ${logged.verdict} ${logged.basis}`;
    const window = this.windows.get(key) ?? this.openWindow(key);
    if (++window.count <= MAX_PER_WINDOW) this.write(logged);
    else window.last = logged;
  }

  private openWindow(key: string): { count: number; last?: Logged } {
    const window: { count: number; last?: Logged } = { count: 0 };
    this.windows.set(key, window);
    setTimeout(() => {
      this.windows.delete(key);
      if (window.last) this.write({ ...window.last, count: window.count - MAX_PER_WINDOW });
    }, WINDOW_MS);
    return window;
  }

  private write(logged: Logged): void {
    const { site, channel, verdict, basis, score, findings, error, answer, undoId, count } = logged;
    const engine = this.engines.current;
    this.activity.record({
      kind: 'decision',
      ...{ site, channel, verdict, basis, score, findings, answer, undoId, count },
      destination: logged.destination(),
      decidedBy: decidedBy(basis),
      rulesHash: engine.rulesHash,
      // Without an engine the error is Sluice's own text about that.
      error: error && engine.rulesHash ? engine.redactText(error) : error,
    });
  }
}
