import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import * as v from 'valibot';
import { MODES, type Mode } from '../../policy/mode';
import { formatPairingCode } from '../../protocol/gate-link';
import { askGate, requireRunningPort } from '../gate/client';
import { AppNameSchema, DEFAULT_PORT, loadConfig, MAX_DEADLINE_SECONDS } from '../gate/config';
import { hostNameOf } from '../gate/door';
import { CODE_MINUTES, issuePairingSecret } from '../gate/pairing';
import { startGate } from '../gate/server';
import { SETUP_APPS, type SetupApp, type SetupOptions, setUp } from '../gate/setup/setup';
import { defaultStateDir, StateDir } from '../gate/state-dir';
import { loadEngine } from '../load-engine';
import { visibleLines } from '../visible';

const STATUS_MS = 5_000;

interface GateFlags {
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

export function gateCommand(): Command {
  const gate = new Command('gate')
    .description("hold an agent's server-side tool calls for the rules and for your approval")
    .configureHelp({ showGlobalOptions: true })
    .option(
      '--state-dir <dir>',
      'where the token, the pairing and the audit file are kept',
      defaultStateDir(),
    )
    .option('--port <number>', `the port, or 0 for any free one (default: ${DEFAULT_PORT})`, parsePort)
    .option('--bind <address>', 'an IP address to listen on besides loopback', parseAddress)
    .option('--allow-host <name>', 'a host name to answer to besides loopback; repeatable', addHost)
    .option('--config <file>', 'the settings (default: gate.yaml in the state directory)')
    .option('--rules <file>', 'a rule file to add to the shipped rules; repeatable', append)
    .addOption(new Option('--mode <mode>', 'the mode of apps that have none of their own').choices(MODES))
    .option('--trust-sources', "believe a caller's account of which URLs were typed or found by a search")
    .option('--deadline <seconds>', 'how long a call may wait for an answer', parseDeadline)
    .action(serve);
  const state = (): StateDir => new StateDir(gate.opts<GateFlags>().stateDir);

  gate
    .command('setup')
    .description('write or print what an agent needs in order to ask the gate')
    .addArgument(new Argument('<app>').choices(SETUP_APPS))
    .option(
      '--app-dir <dir>',
      "DeerFlow's checkout, or DSH_HOME: install the hook there and add it to the settings",
    )
    .option('--docker', 'the agent runs in a container')
    .action(async (app: SetupApp, options: SetupOptions) => {
      console.log(await setUp(app, state(), { ...options, port: gate.opts<GateFlags>().port }));
    });
  gate
    .command('pair')
    .description('print a one-time code that pairs the extension with the running gate')
    .action(async () => {
      const port = await requireRunningPort(state());
      console.log(formatPairingCode({ port, secret: issuePairingSecret(state()) }));
      console.error(
        `Enter it within ${CODE_MINUTES} minutes in Sluice's settings, under "Gate". It works once.`,
      );
    });
  gate
    .command('unpair')
    .description('forget the paired browser, and any lockdown that it set')
    .action(() => {
      state().remove('pairing');
      state().remove('browser');
    });
  gate
    .command('status')
    .description('print the state of the running gate, as JSON')
    .action(async () => {
      const port = await requireRunningPort(state());
      const status = await askGate(port, '/v1/status', { token: state().token(), timeout: STATUS_MS });
      console.log(JSON.stringify(status, null, 2));
    });
  gate
    .command('mcp')
    .description('serve the tools check, audit and status over MCP, on standard input and output')
    .option('--app <name>', 'the app whose policy applies', parseApp, 'mcp')
    .action(async ({ app }: { app: string }) => (await import('../gate/mcp')).serveMcp(state(), app));
  return gate;
}

async function serve(flags: GateFlags): Promise<void> {
  const { bind, allowHost: hosts = [], rules = [], port = DEFAULT_PORT } = flags;
  const state = new StateDir(flags.stateDir);
  const stored = loadConfig(state, flags.config);
  const config = {
    ...stored,
    mode: flags.mode ?? stored.mode,
    trustSources: flags.trustSources ?? stored.trustSources,
    deadlineSeconds: flags.deadline ?? stored.deadlineSeconds,
  };
  const engine = await loadEngine({
    ruleFiles: rules.map((name) => ({ name, content: readFileSync(name) })),
  });
  const report = (line: string): void => console.error(visibleLines(line));
  const gate = await startGate({
    state,
    config,
    engine,
    hasOwnRules: rules.length > 0,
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
  if (!gate.paired)
    report('No browser is paired, so a call that needs approval is denied. Run "sluice gate pair".');
}

function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Use 0 to 65535.');
  return Number(text);
}

function parseDeadline(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_DEADLINE_SECONDS) return seconds;
  throw new InvalidArgumentError(`Use more than 0 and at most ${MAX_DEADLINE_SECONDS}.`);
}

function parseAddress(text: string): string {
  if (!isIP(text)) throw new InvalidArgumentError('Use an IP address of this machine.');
  return text;
}

function addHost(text: string, earlier?: string[]): string[] {
  const name = hostNameOf(text);
  if (!name) throw new InvalidArgumentError('Use one exact name, such as host.docker.internal.');
  return append(name, earlier);
}

function parseApp(text: string): string {
  if (!v.is(AppNameSchema, text)) throw new InvalidArgumentError('Use small letters, digits and hyphens.');
  return text;
}
