import { existsSync, readdirSync } from 'node:fs';
import { RecentMap } from '../../engine/recent-map';
import type { StateDir } from './state-dir';

const MAX_APPS = 100;
const SAVE_MS = 60_000;
/** `setup` makes tokens for these, but nothing asks under their names. */
const NEVER_ASK = ['metrics', 'proxy'];

/** When each app last put a call to the gate, which shows whether its hook is in place. */
export class LastAsked {
  private readonly times = new RecentMap<string, number>(MAX_APPS);
  private saving?: NodeJS.Timeout;

  constructor(private readonly state: StateDir) {
    for (const [app, at] of this.load()) this.times.set(app, at);
  }

  note(app: string): void {
    const isFirst = !this.times.has(app);
    this.times.set(app, Date.now());
    this.saving ??= setTimeout(() => this.save(), isFirst ? 0 : SAVE_MS).unref();
  }

  /** An app that was set up and has never asked has null. With `only`, no other app is named. */
  list(only?: string): Record<string, string | null> {
    const tokens = this.state.path('tokens');
    const setUp = existsSync(tokens) ? readdirSync(tokens).filter((app) => !NEVER_ASK.includes(app)) : [];
    const apps = only === undefined ? [...setUp, ...this.times.keys()].sort() : [only];
    return Object.fromEntries(
      apps.map((app) => {
        const time = this.times.get(app);
        return [app, time === undefined ? null : new Date(time).toISOString()];
      }),
    );
  }

  save(): void {
    if (!this.saving) return;
    clearTimeout(this.saving);
    this.saving = undefined;
    try {
      this.state.write('asked', { apps: [...this.times] });
    } catch {
      // No verdict rests on these times, and the audit file reports a disk that cannot be written.
    }
  }

  private load(): [string, number][] {
    try {
      return this.state.read('asked')?.apps ?? [];
    } catch {
      return [];
    }
  }
}
