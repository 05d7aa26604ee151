import { readFileSync } from 'node:fs';
import { loadEngine } from '../library/load-engine';
import { visibleLines } from '../library/visible';
import type { Mode } from '../policy/verdict/mode';
import { startGate } from './http/server';
import { DEFAULT_PORT, loadConfig } from './state/config';
import { StateDir } from './state/state-dir';

export interface GateFlags {
  stateDir: string;
  port?: number;
  bind?: string;
  allowHost?: string[];
  config?: string;
  rules?: string[];
  mode?: Mode;
  trustSources?: boolean;
  deadline?: number;
}

/** Runs the gate until a signal stops it. */
export async function serve(flags: GateFlags): Promise<void> {
  const { bind, allowHost: hosts = [], rules = [], port = DEFAULT_PORT } = flags;
  const state = new StateDir(flags.stateDir);
  const stored = loadConfig(state, flags.config);
  const config = {
    ...stored,
    mode: flags.mode ?? stored.mode,
    trustSources: flags.trustSources ?? stored.trustSources,
    deadlineSeconds: flags.deadline ?? stored.deadlineSeconds,
  };
  const ruleFiles = rules.map((name) => ({ name, content: readFileSync(name) }));
  const engine = await loadEngine({ ruleFiles });
  const report = (line: string): void => console.error(visibleLines(line));
  const gate = await startGate({
    state,
    config,
    engine,
    ruleFiles,
    port,
    bind,
    hosts,
    report,
  });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => void gate.close().finally(() => process.exit(0)));
  }
  console.log(
    `The gate is at http://127.0.0.1:${gate.port}, in ${config.mode} mode, with its state in ${state.root}`,
  );
  if (bind) report(`It also listens on ${bind}, without encryption.`);
  if (gate.lockdown)
    report('Lockdown is on, so every call is denied. End it in the browser, or run "sluice gate unpair".');
  if (!gate.paired)
    report('No browser is paired, so a call that needs approval is denied. Run "sluice gate pair".');
}
