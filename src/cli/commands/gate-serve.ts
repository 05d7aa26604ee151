import { startGate } from '../../gate/http/server';
import { DEFAULT_PORT, loadConfig } from '../../gate/state/config';
import { StateDir } from '../../gate/state/state-dir';
import { loadEngine } from '../../library/load-engine';
import { visibleLines } from '../../library/visible';
import type { Mode } from '../../policy/verdict/mode';
import { readRuleFiles } from '../check/rule-files';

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
  const ruleFiles = await readRuleFiles(rules);
  const engine = await loadEngine({ ruleFiles });
  const report = (line: string): void => console.error(visibleLines(line));
  const gate = await startGate({ state, config, engine, ruleFiles, port, bind, hosts, report });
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
