import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../../harness';
import { type DshVersion, installDsh } from './install';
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
export async function startDsh(model: MockModel, version: DshVersion, options: DshOptions = {}) {
  const { node, script } = await installDsh(version);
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
  const isOld = version === '0.1.0-rc.8';
  // 0.1.5 prints an address with a token, which it exchanges for a cookie.
  const firstVisit = isOld
    ? origin
    : `${origin}/${await until(() => /\?token=[\w-]+/.exec(program.output())?.[0], 'its token')}`;
  const signIn = await fetch(firstVisit, { redirect: 'manual' });
  const cookie = signIn.headers
    .getSetCookie()
    .map((each) => each.split(';')[0])
    .join('; ');

  async function rpc(name: string, request: object) {
    const [method, payload] = isOld ? [name, request] : [name.replace('.', '/'), { args: { request } }];
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie },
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

  /** Sends a prompt with no browser, in a new session unless one is named, and returns the session's id. */
  async function prompt(text: string, session?: string): Promise<string> {
    const sessionId =
      session ?? (await rpc('session.create', { workspaceId: created.workspace.workspaceId })).sessionId;
    const id = isOld ? {} : { requestId: randomUUID() };
    await rpc('session.prompt', { ...id, sessionId, mode: 'queue', content: [{ type: 'text', text }] });
    return sessionId;
  }

  return { ...program, origin, firstVisit, workspace, rpc, prompt };
}

export type Dsh = Awaited<ReturnType<typeof startDsh>>;
