import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { AGENTS } from '../agents/agents';
import type { DenialCode } from '../judging/denials';
import { LINK_STATES, type LinkState } from '../link/pairing';
import type { GateConfig } from '../state/config';

/** The app whose token may read the metrics. */
export const METRICS_APP = 'metrics';

const KNOWN_APPS = ['agent', 'deerflow', 'khoj', 'dsh', 'mcp', 'rest', 'run', ...AGENTS.keys()];
/** From a call that the rules settle at once to one that waits for the longest deadline. */
const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 30, 120, 600];

export interface GateState {
  waiting: number;
  link: LinkState;
  lockdown: boolean;
  healthy: boolean;
}

/** The gate's figures for Prometheus. Every label value is a word of Sluice's, or an app in the settings. */
export class Metrics {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;
  private readonly apps: Set<string>;
  private readonly calls = new Counter({
    ...this.named('calls_total', 'Calls that the gate has decided.'),
    labelNames: ['app', 'verdict', 'code'],
  });
  private readonly duration = new Histogram({
    ...this.named('call_duration_seconds', 'Time from a call to its verdict, with any wait for the person.'),
    labelNames: ['app', 'verdict'],
    buckets: BUCKETS,
  });
  private readonly waiting = new Gauge(
    this.named('waiting_calls', 'Calls that wait for the browser, the adjudicator or the person.'),
  );
  private readonly link = new Gauge({
    ...this.named('link_state', 'The state of the link to the browser: 1 for the present one.'),
    labelNames: ['state'],
  });
  private readonly lockdown = new Gauge(this.named('lockdown', '1 while the lockdown switch is on.'));
  private readonly healthy = new Gauge(this.named('healthy', '0 while the audit file cannot be written.'));

  constructor(config: GateConfig) {
    this.apps = new Set([...KNOWN_APPS, ...Object.keys(config.apps)]);
  }

  count(name: string, denial: DenialCode | undefined, seconds?: number): void {
    // A caller with the main token chooses its app's name freely.
    const app = this.apps.has(name) ? name : 'other';
    const verdict = denial ? 'block' : 'allow';
    this.calls.inc({ app, verdict, code: denial ?? 'none' });
    if (seconds !== undefined) this.duration.observe({ app, verdict }, seconds);
  }

  render({ waiting, link, lockdown, healthy }: GateState): Promise<string> {
    this.waiting.set(waiting);
    for (const state of LINK_STATES) this.link.set({ state }, Number(state === link));
    this.lockdown.set(Number(lockdown));
    this.healthy.set(Number(healthy));
    return this.registry.metrics();
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `sluice_gate_${name}`, help, registers: [this.registry] };
  }
}
