import { resolve } from 'node:path';
import { runningPort } from '../client';
import { DEFAULT_PORT } from '../config';
import { defaultStateDir, type StateDir, writeAtomically } from '../state-dir';
import { appToken } from '../tokens';
import { setUpDeerFlow } from './deerflow';
import { setUpDsh } from './dsh';
import { setUpKhoj } from './khoj';
import { DOCKER_HOST, type Setup, shellWord, step } from './setup-plan';

/** The host's address on Docker's default bridge, which is what `host-gateway` means on Linux. */
const DOCKER_BRIDGE = '172.17.0.1';

const setUpMcp: Setup = ({ stateDir, docker }) => {
  if (docker)
    throw new Error('the MCP server runs beside the gate; from a container, use "setup rest --docker"');
  const args = [resolve(process.argv[1] ?? 'sluice'), 'gate', 'mcp', '--state-dir', stateDir];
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

const SETUPS = { deerflow: setUpDeerFlow, khoj: setUpKhoj, dsh: setUpDsh, mcp: setUpMcp, rest: setUpRest };
export type SetupApp = keyof typeof SETUPS;
export const SETUP_APPS = Object.keys(SETUPS) as SetupApp[];

export interface SetupOptions {
  port?: number;
  docker?: boolean;
  appDir?: string;
}

/** Returns the numbered steps, as text for the operator. */
export async function setUp(app: SetupApp, state: StateDir, options: SetupOptions): Promise<string> {
  const { docker = false } = options;
  const appDir = options.appDir && resolve(options.appDir);
  if (appDir && app !== 'deerflow' && app !== 'dsh')
    throw new Error('--app-dir is for deerflow and dsh only');
  const port = options.port || (await runningPort(state)) || DEFAULT_PORT;
  const token = appToken(state.token(), app);
  const tokenFile = state.path('tokens', app);
  writeAtomically(tokenFile, token);
  const url = `http://${docker ? DOCKER_HOST : '127.0.0.1'}:${port}`;
  const steps = SETUPS[app]({ stateDir: state.root, url, token, tokenFile, docker, appDir });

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
  return steps.map((text, index) => `${index + 1}. ${text}`).join('\n\n');
}
