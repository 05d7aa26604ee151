import { resolve } from 'node:path';
import { AGENT_NAMES } from '../agents/agent';
import { runningPort } from '../http/client';
import { appToken } from '../http/tokens';
import type { Upstream } from '../proxy/upstream';
import { DEFAULT_PORT } from '../state/config';
import { defaultStateDir, type StateDir, writeAtomically } from '../state/state-dir';
import { yamlText } from './add-to-yaml';
import { removeAgent, setUpAgent } from './agents';
import { setUpDeerFlow } from './deerflow';
import { setUpDsh } from './dsh';
import { setUpKhoj } from './khoj';
import { setUpProxy } from './proxy';
import { commandPath, DOCKER_HOST, type Setup, shellWord, step } from './setup-plan';

/** The host's address on Docker's default bridge, which is what `host-gateway` means on Linux. */
const DOCKER_BRIDGE = '172.17.0.1';

const setUpMcp: Setup = ({ stateDir }) => {
  const args = [commandPath(), 'gate', 'mcp', '--state-dir', stateDir];
  const servers = { mcpServers: { sluice: { command: process.execPath, args } } };
  return [step('Add this to the settings of the MCP client:', JSON.stringify(servers, null, 2))];
};

const setUpRest: Setup = ({ url, tokenFile }) => {
  const call = { tool: 'read_file', args: { path: 'notes.md' }, thread: 'chat-1', run: 'run-1' };
  return [
    step(
      `Before each tool call, send this, with the token in ${tokenFile}:`,
      `POST ${url}/v1/check\nAuthorization: Bearer TOKEN\n\n${JSON.stringify(call)}`,
    ),
    'Run the call only on status 200 with the verdict "allow". Show the model the "reason" and nothing else.',
  ];
};

const setUpMetrics: Setup = ({ url, tokenFile }) => {
  const job = {
    job_name: 'sluice',
    authorization: { credentials_file: tokenFile },
    static_configs: [{ targets: [new URL(url).host] }],
  };
  return [step("Add this to Prometheus's settings:", yamlText({ scrape_configs: [job] }))];
};

const SETUPS = {
  deerflow: setUpDeerFlow,
  khoj: setUpKhoj,
  dsh: setUpDsh,
  'claude-code': (request) => setUpAgent('claude-code', request),
  codex: (request) => setUpAgent('codex', request),
  gemini: (request) => setUpAgent('gemini', request),
  opencode: (request) => setUpAgent('opencode', request),
  proxy: setUpProxy,
  mcp: setUpMcp,
  rest: setUpRest,
  metrics: setUpMetrics,
} satisfies Record<string, Setup>;
export type SetupApp = keyof typeof SETUPS;
export const SETUP_APPS = Object.keys(SETUPS) as SetupApp[];

export interface SetupOptions {
  port?: number;
  docker?: boolean;
  appDir?: string;
  remove?: boolean;
  server?: Upstream;
}

/** The apps that each option is for. The others run beside the gate, or have no files of their own. */
const OPTIONS: [option: keyof SetupOptions, written: string, apps: readonly SetupApp[]][] = [
  ['docker', '--docker', ['deerflow', 'khoj', 'dsh', 'rest', 'metrics']],
  ['appDir', '--app-dir', ['deerflow', 'dsh', ...AGENT_NAMES]],
  ['remove', '--remove', AGENT_NAMES],
  ['server', 'an MCP server', ['proxy']],
];

/** Returns the numbered steps, as text for the operator. */
export async function setUp(app: SetupApp, state: StateDir, options: SetupOptions): Promise<string> {
  const { docker = false, server } = options;
  const appDir = options.appDir && resolve(options.appDir);
  for (const [option, written, apps] of OPTIONS) {
    if (options[option] && !apps.includes(app)) throw new Error(`${written} is only for ${apps.join(', ')}`);
  }
  const agent = AGENT_NAMES.find((name) => name === app);
  if (agent && options.remove) return removeAgent(agent, appDir);
  const port = options.port || (await runningPort(state)) || DEFAULT_PORT;
  const token = appToken(state.token(), app);
  const tokenFile = state.path('tokens', app);
  const url = `http://${docker ? DOCKER_HOST : '127.0.0.1'}:${port}`;
  const steps = SETUPS[app]({ stateDir: state.root, url, token, tokenFile, docker, appDir, server });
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
  if (app === 'deerflow' || app === 'khoj') {
    steps.push(
      step(
        'Have the app read a page, and check that this shows when it last asked:',
        `sluice gate status${where}`,
      ),
    );
  }
  return steps.map((text, index) => `${index + 1}. ${text}`).join('\n\n');
}
