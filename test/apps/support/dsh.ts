import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../../harness';
import { installDsh } from './install';
import type { MockModel } from './mock-model';
import { startProgram } from './program';

export interface DshOptions {
  /** Written before the start, by path below DSH_HOME. */
  files?: Record<string, string>;
  env?: Record<string, string>;
  /** Put after `web`. */
  args?: string[];
}

/** Starts the real DeepSeek Harness, with one empty workspace, against a mock model. */
export async function startDsh(model: MockModel, options: DshOptions = {}) {
  const { node, script } = await installDsh();
  const program = await startProgram((port, home) => {
    const dshHome = join(home, '.dsh');
    for (const [path, text] of Object.entries(options.files ?? {})) {
      mkdirSync(dirname(join(dshHome, path)), { recursive: true });
      writeFileSync(join(dshHome, path), text);
    }
    return {
      command: node,
      args: [script, 'web', ...(options.args ?? []), '--no-open', '--host', '127.0.0.1', '--port', `${port}`],
      env: {
        DSH_HOME: dshHome,
        DSH_TELEMETRY_DISABLED: '1',
        DEEPSEEK_API_KEY: 'mock',
        DEEPSEEK_BASE_URL: `${model.origin}/v1`,
        DEEPSEEK_SEARCH_BASE_URL: `${model.origin}/search`,
        ...options.env,
      },
    };
  });
  const origin = `http://127.0.0.1:${program.port}`;

  async function rpc(method: string, payload: object) {
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    });
    const { result } = await response.json();
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
    return result.value;
  }

  const workspace = join(program.home, 'workspace');
  mkdirSync(workspace);
  // The page is served before the routes are.
  const created = await until(() => rpc('workspace.create', { path: workspace }), 'a workspace');

  /** Sends a prompt in a new session, with no browser, and returns the session's id. */
  async function prompt(text: string): Promise<string> {
    const { sessionId } = await rpc('session.create', { workspaceId: created.workspace.workspaceId });
    await rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] });
    return sessionId;
  }

  return { ...program, origin, workspace, rpc, prompt };
}

export type Dsh = Awaited<ReturnType<typeof startDsh>>;
