import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from '../../run-sluice';
import type { GateProcess } from './gate-process';

/** Calls the provider as DeerFlow's middleware does, and reads the fields that it reads. */
const DRIVER = `
import asyncio, json, sys, types
from sluice_guardrail import SluiceProvider

config, fields, how = json.loads(sys.stdin.readline())
provider = SluiceProvider(**config)
request = types.SimpleNamespace(**{"thread_id": None, "run_id": None, "is_subagent": False, **fields})

async def cancelled():
    task = asyncio.create_task(provider.aevaluate(request))
    await asyncio.to_thread(sys.stdin.readline)
    task.cancel()
    await asyncio.wait([task])
    await asyncio.to_thread(sys.stdin.readline)

if how == "cancel":
    asyncio.run(cancelled())
    print("{}")
else:
    decision = provider.evaluate(request) if how == "sync" else asyncio.run(provider.aevaluate(request))
    reasons = [{"code": each.code, "message": each.message} for each in decision.reasons]
    print(json.dumps({"allow": decision.allow, "reasons": reasons, "policy": decision.policy_id}))
`;

/** Runs the provider that `sluice gate setup deerflow` wrote. With `cancel`, a line on its input cancels the call. */
export function askProvider(gate: GateProcess, fields: object, how = 'async', config: object = {}) {
  const settings = { url: gate.url, token_file: join(gate.dir, 'tokens', 'deerflow'), ...config };
  const run = promisify(execFile)('python3', ['-B', '-X', 'utf8', '-c', DRIVER], {
    cwd: join(gate.dir, 'hooks'),
  });
  run.child.stdin?.write(`${JSON.stringify([settings, fields, how])}\n`);
  return Object.assign(
    run.then(({ stdout }) => JSON.parse(stdout)),
    { input: run.child.stdin },
  );
}

async function startClient(gate: GateProcess, words: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [CLI, 'gate', '--state-dir', gate.dir, ...words];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  return client;
}

export const startMcpClient = (gate: GateProcess, flags: string[] = []) =>
  startClient(gate, ['mcp', ...flags]);
export const startProxyClient = (gate: GateProcess, flags: string[]) =>
  startClient(gate, ['proxy', ...flags]);
