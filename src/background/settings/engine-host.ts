import browser from 'webextension-polyfill';
import { createEngine } from '../../engine/create-engine';
import type { Engine, EngineOptions } from '../../engine/engine-api';
import { failedEvidence } from '../../engine/evidence';
import { messageOf } from '../../policy/explain-issues';
import { ruleFilesFor } from '../../policy/settings/managed';
import { Signal } from '../signal';
import type { Problems } from '../status/problems';
import { serially } from '../throttle';
import type { SettingsStore } from './settings-store';

const SOURCE = 'engine';
const RETRY_MS = 5_000;

/** Keeps an engine for the rules in force. Until there is one, everything is blocked. */
export class EngineHost {
  readonly changed = new Signal();
  readonly ready: Promise<void>;
  current: Engine = refusingEngine('The rule engine has not started.');
  private builtFrom?: string;
  private readonly inTurn = serially();
  private wasm?: Uint8Array;

  constructor(
    private readonly settings: SettingsStore,
    private readonly problems: Problems,
  ) {
    this.ready = this.inTurn(() => settings.ready.then(() => this.refresh()));
    settings.checks.push(async (next) => {
      const { rules, terms } = settings.stored;
      if (next.rules === rules && next.terms.join('\n') === terms.join('\n')) return;
      (
        await this.build({ ruleFiles: ruleFilesFor(next.rules, settings.policy), terms: next.terms })
      ).dispose();
    });
    settings.changed.add(() => this.inTurn(() => this.refresh()));
  }

  /** Resolves once the engine reflects every change so far. */
  settled(): Promise<void> {
    return this.inTurn(() => Promise.resolve());
  }

  /** Builds an engine that is not put in force, as for a draft of the rules. The caller disposes of it. */
  async build(options: EngineOptions): Promise<Engine> {
    this.wasm ??= new Uint8Array(await (await fetch(browser.runtime.getURL('/re2.wasm'))).arrayBuffer());
    return createEngine(this.wasm, options);
  }

  private async refresh(): Promise<void> {
    const { ruleFiles, terms } = this.settings.effective;
    const wanted = JSON.stringify([ruleFiles, terms]);
    if (wanted === this.builtFrom) return this.problems.clear(SOURCE);
    try {
      const previous = this.current;
      this.current = await this.build({ ruleFiles, terms });
      this.builtFrom = wanted;
      previous.dispose();
      this.problems.clear(SOURCE);
      await this.changed.emit();
    } catch (error) {
      // The last good rules stay in force. With none, the shipped rules alone might release what the person's forbid.
      const cause = `The rules could not be loaded: ${messageOf(error)}`;
      if (this.builtFrom === undefined) this.current = refusingEngine(cause);
      this.problems.report(SOURCE, this.wasm ? 'rules' : 'start', cause);
      if (!this.wasm) setTimeout(() => this.inTurn(() => this.refresh()), RETRY_MS);
    }
  }
}

function refusingEngine(cause: string): Engine {
  return {
    rulesHash: '',
    tuning: { budgetPerDomain: 0, budgetOverall: 0, budgetFromPages: 0, budgetRecoveryMs: 1, settleMs: 150 },
    createPrivateText: () => ({ add: () => undefined, overflowed: false }),
    inspect: () => failedEvidence(cause),
    inspectSet: (subjects) => subjects.map(() => failedEvidence(cause)),
    inspectTool: () => failedEvidence(cause),
    hostStanding: () => undefined,
    redactUrl: () => '…',
    redactText: () => '…',
    dispose: () => undefined,
  };
}
