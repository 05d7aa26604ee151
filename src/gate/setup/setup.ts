import { resolve } from 'node:path';
import { deerflow } from '../../apps/deerflow/gate-integration';
import { dsh } from '../../apps/dsh/gate-integration';
import { khoj } from '../../apps/khoj/gate-integration';
import { shellWord } from '../../library/shell-word';
import { AGENTS } from '../agents/agents';
import { runningPort } from '../http/client';
import { appToken } from '../http/tokens';
import { flagsOf, nameOf, type Upstream } from '../proxy/upstream';
import { DEFAULT_PORT } from '../state/config';
import { defaultStateDir, type StateDir, writeAtomically } from '../state/state-dir';
import { yamlText } from './add-to-yaml';
import { agentIntegration } from './agent-hooks';
import {
  commandPath,
  DOCKER_HOST,
  type Integration,
  type SetupRequest,
  serverEntry,
  step,
} from './setup-plan';

/** The host's address on Docker's default bridge, which is what `host-gateway` means on Linux. */
const DOCKER_BRIDGE = '172.17.0.1';

/** The apps that get a hook. */
const APPS: Record<string, Integration> = {
  deerflow,
  khoj,
  dsh,
  ...Object.fromEntries([...AGENTS].map(([app, { setup }]) => [app, agentIntegration(app, setup)])),
};

function setUpProxy({ stateDir, server }: SetupRequest): string[] {
  if (!server)
    throw new Error('name the MCP server: "setup proxy -- COMMAND ARGS", or --url for an HTTP one');
  const name = nameOf(server);
  const argsFor = (app: string): string[] => [
    ...[commandPath(), 'gate', 'proxy', '--state-dir', stateDir, '--app', app, '--name', name],
    ...flagsOf(server),
  ];
  return [
    step(
      "In a client with an mcpServers file, put this in place of the server's entry, keeping its env:",
      serverEntry(name, argsFor('mcp')),
    ),
    ...Object.entries(APPS).flatMap(
      ([app, { proxyStep }]) => proxyStep?.({ name, args: argsFor(app), stateDir }) ?? [],
    ),
    'When the client first connects, it gets no tools until you accept their list, in the popup or with "sluice gate pins".',
  ];
}

function setUpMcp({ stateDir }: SetupRequest): string[] {
  const entry = serverEntry('sluice', [commandPath(), 'gate', 'mcp', '--state-dir', stateDir]);
  return [step('Add this to the settings of the MCP client:', entry)];
}

function setUpRest({ url, tokenFile }: SetupRequest): string[] {
  const call = { tool: 'read_file', args: { path: 'notes.md' }, thread: 'chat-1', run: 'run-1' };
  return [
    step(
      `Before each tool call, send this, with the token in ${tokenFile}:`,
      `POST ${url}/v1/check\nAuthorization: Bearer TOKEN\n\n${JSON.stringify(call)}`,
    ),
    'Run the call only on status 200 with the verdict "allow". Show the model the "reason" and nothing else.',
  ];
}

function setUpMetrics({ url, tokenFile }: SetupRequest): string[] {
  const job = {
    job_name: 'sluice',
    authorization: { credentials_file: tokenFile },
    static_configs: [{ targets: [new URL(url).host] }],
  };
  return [step("Add this to Prometheus's settings:", yamlText({ scrape_configs: [job] }))];
}

const INTEGRATIONS: Record<string, Integration> = {
  ...APPS,
  proxy: { options: ['server'], setUp: setUpProxy },
  mcp: { options: [], setUp: setUpMcp },
  rest: { options: ['docker'], setUp: setUpRest },
  metrics: { options: ['docker'], setUp: setUpMetrics },
};
export const SETUP_APPS = Object.keys(INTEGRATIONS);

export interface SetupOptions {
  port?: number;
  docker?: boolean;
  appDir?: string;
  remove?: boolean;
  server?: Upstream;
}

const OPTION_NAMES = [
  ['docker', '--docker'],
  ['appDir', '--app-dir'],
  ['remove', '--remove'],
  ['server', 'an MCP server'],
] as const;

/** Returns the numbered steps, as text for the operator. */
export async function setUp(app: string, state: StateDir, options: SetupOptions): Promise<string> {
  const integration = INTEGRATIONS[app];
  if (!integration) throw new Error(`there is no setup for ${app}`);
  const { docker = false, server } = options;
  const appDir = options.appDir && resolve(options.appDir);
  for (const [option, written] of OPTION_NAMES) {
    const apps = SETUP_APPS.filter((name) => INTEGRATIONS[name]?.options.includes(option));
    if (options[option] && !apps.includes(app)) throw new Error(`${written} is only for ${apps.join(', ')}`);
  }
  if (options.remove && integration.remove) return integration.remove(appDir);
  const port = options.port || (await runningPort(state)) || DEFAULT_PORT;
  const token = appToken(state.token(), app);
  const tokenFile = state.path('tokens', app);
  const url = `http://${docker ? DOCKER_HOST : '127.0.0.1'}:${port}`;
  const steps = integration.setUp({ stateDir: state.root, url, token, tokenFile, docker, appDir, server });
  writeAtomically(tokenFile, token);

  const where = state.root === resolve(defaultStateDir()) ? '' : ` --state-dir ${shellWord(state.root)}`;
  const portFlag = port === DEFAULT_PORT ? '' : ` --port ${port}`;
  const dockerFlags = docker ? ` --bind ${DOCKER_BRIDGE} --allow-host ${DOCKER_HOST}` : '';
  const desktop = docker ? ' With Docker Desktop, leave out --bind.' : '';
  steps.push(
    step(
      `Keep the gate running: while it is down, every call is denied.${desktop}`,
      `sluice gate${where}${portFlag}${dockerFlags}`,
    ),
    step('Pair the browser, if you have not yet:', `sluice gate pair${where}`),
  );
  if (app in APPS) {
    steps.push(
      step(
        'Have the app read a page, and check that this shows when it last asked:',
        `sluice gate status${where}`,
      ),
    );
  }
  return steps.map((text, index) => `${index + 1}. ${text}`).join('\n\n');
}
