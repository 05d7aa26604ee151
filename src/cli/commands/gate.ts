import { existsSync } from 'node:fs';
import { isIP } from 'node:net';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { askGate, requireRunningPort, STATUS_MS } from '../../gate/http/client';
import { hostNameOf } from '../../gate/http/http-guards';
import { CODE_MINUTES, issuePairingSecret } from '../../gate/link/pairing';
import { type UpstreamFlags, upstreamOf } from '../../gate/proxy/upstream';
import { SETUP_APPS, type SetupOptions, setUp } from '../../gate/setup/setup';
import { DEFAULT_PORT, MCP_WAIT_SECONDS } from '../../gate/state/config';
import { defaultStateDir, StateDir } from '../../gate/state/state-dir';
import { MODES } from '../../policy/verdict/mode';
import { formatPairingCode } from '../../protocol/gate-link';
import { append } from '../repeatable';
import { parseApp, parseWait, type RunFlags, runOptionsOf, withRunOptions } from './gate-options';
import { showPins } from './gate-pins';
import type { GateFlags } from './gate-serve';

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
    .option('--deadline <seconds>', 'how long a call may wait for an answer', parseWait)
    // Loaded late, so that the subcommands do not pay for the engine.
    .action(async (flags: GateFlags) => (await import('./gate-serve')).serve(flags));
  const state = (): StateDir => new StateDir(gate.opts<GateFlags>().stateDir);

  const setup = gate
    .command('setup')
    .description('write or print what an agent needs in order to ask the gate')
    .addArgument(new Argument('<app>').choices(SETUP_APPS))
    .option('--app-dir <dir>', "DeerFlow's checkout, DSH_HOME or an agent's settings: install the hook there")
    .option('--docker', 'the agent runs in a container')
    .option('--remove', "take the hook out of a command-line agent's settings");
  withServer(setup).action(async (app: string, words: string[], flags: SetupOptions & UpstreamFlags) => {
    const { port } = gate.opts<GateFlags>();
    console.log(await setUp(app, state(), { ...flags, port, server: upstreamOf(words, flags) }));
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
      const wasPaired = existsSync(state().path('browser.json'));
      state().remove('pairing');
      state().remove('browser');
      console.log(
        wasPaired
          ? 'The browser is forgotten, and any lockdown that it set is lifted. A call that needs approval is now denied.'
          : `No browser was paired with the gate in ${state().root}.`,
      );
    });
  gate
    .command('status')
    .description('print the state of the running gate, as JSON')
    .action(async () => {
      const port = await requireRunningPort(state());
      const status = await askGate(port, '/v1/status', { token: state().token(), timeout: STATUS_MS });
      console.log(JSON.stringify(status, null, 2));
    });
  const mcp = gate
    .command('mcp')
    .description('serve the tools check, audit and status over MCP, on standard input and output')
    .option('--app <name>', 'the app whose policy applies', parseApp, 'mcp')
    .option('--enable-run', 'also serve the tool run, which runs commands offline as "sluice run" does');
  withRunOptions(mcp).action(async (flags: RunFlags & { app: string; enableRun?: boolean }) => {
    // A client starts its servers in a directory of its own choosing.
    if (flags.enableRun && !flags.workspace) throw new Error('--enable-run needs --workspace');
    const { serveMcp } = await import('../../gate/http/mcp');
    await serveMcp(state(), flags.app, flags.enableRun ? runOptionsOf(flags) : undefined);
  });
  const proxy = gate
    .command('proxy')
    .description("stand between an MCP client and a server, and put the server's tool calls to the gate")
    .option('--app <name>', 'the app whose policy applies', parseApp, 'mcp')
    .option('--wait <seconds>', 'how long the client can wait for an answer', parseWait, MCP_WAIT_SECONDS);
  withServer(proxy).action(async (words: string[], flags: UpstreamFlags & { app: string; wait: number }) => {
    const server = upstreamOf(words, flags);
    if (!server) throw new Error('name the MCP server: "proxy -- COMMAND ARGS", or --url for an HTTP one');
    const { serveProxy } = await import('../../gate/proxy/proxy');
    await serveProxy(state(), server, { app: flags.app, waitSeconds: flags.wait });
  });
  gate
    .command('pins')
    .description('show the MCP tools that wait to be accepted: a first list, new tools and changes')
    .option('--accept <id>', 'pin what was shown with this id; repeatable', append)
    .action(({ accept = [] }: { accept?: string[] }) => console.log(showPins(state(), accept)));
  return gate;
}

function withServer(command: Command): Command {
  return command
    .argument('[server...]', "after --, the MCP server's command and its arguments")
    .option('--url <url>', 'the address of an MCP server that speaks HTTP')
    .option('--sse', 'that server speaks the older HTTP with SSE')
    .option(
      '--header <header>',
      '"Name: value" to send to it, in which a variable may stand; repeatable',
      append,
    )
    .option('--name <name>', "what the server's pins are filed under (default: from its command or address)");
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Use 0 to 65535.');
  return Number(text);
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
