import browser from 'webextension-polyfill';
import { type BuildOptions, createEngine } from '../../engine/create-engine';
import type { Engine, RuleFile } from '../../engine/engine-api';
import { failedEvidence } from '../../engine/evidence';
import { startExtensionRunner } from '../../engine/regex/extension-runner';
import type { PatternRunner } from '../../engine/regex/pattern-runner';
import { messageOf } from '../../policy/explain-issues';
import { ruleFilesFor } from '../../policy/settings/managed';
import type { Problems } from '../problems';
import { Signal } from '../signal';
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
  /** A save builds an engine for the same files several times, and only the first has to check them. */
  private lastPassed?: { files: string; rulesHash: string };
  private readonly inTurn = serially();
  private runner?: PatternRunner;
  private starting?: Promise<PatternRunner>;

  constructor(
    private readonly settings: SettingsStore,
    private readonly problems: Problems,
  ) {
    // It starts while the settings are read, and `refresh` reports its failure.
    this.startRunner().catch(() => undefined);
    this.ready = this.inTurn(() => settings.ready.then(() => this.refresh()));
    settings.tryRules = async (ruleFiles) => (await this.build({ ruleFiles, isStored: true })).dispose();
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
  async build(options: BuildOptions): Promise<Engine> {
    this.runner ??= await this.startRunner();
    const files = JSON.stringify(options.ruleFiles ?? []);
    const checkedAs =
      files === this.lastPassed?.files
        ? this.lastPassed.rulesHash
        : this.settings.ruleCache.checkedAs(options.ruleFiles ?? []);
    const engine = await createEngine(this.runner, { ...options, checkedAs });
    this.lastPassed = { files, rulesHash: engine.rulesHash };
    return engine;
  }

  private startRunner(): Promise<PatternRunner> {
    this.starting ??= startExtensionRunner((path) => fetch(browser.runtime.getURL(path))).catch((error) => {
      this.starting = undefined;
      throw error;
    });
    return this.starting;
  }

  private async refresh(): Promise<void> {
    const { ruleFiles, terms } = this.settings.effective;
    const wanted = JSON.stringify([ruleFiles, terms]);
    if (wanted === this.builtFrom) {
      this.problems.clear(SOURCE);
      return this.cacheRules(ruleFiles);
    }
    try {
      const previous = this.current;
      this.current = await this.build({ ruleFiles, terms, isStored: true });
      this.builtFrom = wanted;
      previous.dispose();
      this.problems.clear(SOURCE);
      this.cacheRules(ruleFiles);
      await this.changed.emit();
    } catch (error) {
      // The last good rules stay in force. With none, the shipped rules alone might release what the person's forbid.
      const cause = `The rules could not be loaded: ${messageOf(error)}`;
      if (this.builtFrom === undefined) this.current = refusingEngine(cause);
      this.problems.report(SOURCE, this.runner ? 'rules' : 'start', cause);
      if (!this.runner) setTimeout(() => this.inTurn(() => this.refresh()), RETRY_MS);
    }
  }

  /** No verdict waits for this, and a failure only slows the next wake. */
  private cacheRules(files: readonly RuleFile[]): void {
    const { ruleCache, stored } = this.settings;
    ruleCache.keep(files, stored.rules, this.current.rulesHash).catch(console.error);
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
    hostListing: () => undefined,
    redactUrl: () => '…',
    redactText: () => '…',
    dispose: () => undefined,
  };
}
