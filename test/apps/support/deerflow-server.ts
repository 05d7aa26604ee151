import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { listen } from '../../harness/loopback';
import { deerFlowFolder } from './frontends';
import type { MockModel } from './mock-model';
import { nextStart, startProgram } from './program';
import type { Web } from './web';

const PYTHON = 'backend/.venv/bin/python';

/** The checkout around the built frontend, if its backend is installed too. */
export function deerFlowCheckout(): string | undefined {
  const frontend = process.platform === 'linux' && deerFlowFolder();
  if (!frontend) return undefined;
  if (existsSync(join(dirname(frontend), PYTHON))) return dirname(frontend);
  console.warn(`Skipped: the checkout of ${frontend} has no ${PYTHON}.`);
  return undefined;
}

/** Makes a project folder with the example settings, but for the model and the web. The checkout stays as it is. */
export function makeProject(checkout: string, folder: string, model: MockModel, web: Web): string {
  mkdirSync(join(folder, 'backend'), { recursive: true });
  symlinkSync(join(checkout, 'skills'), join(folder, 'skills'));
  const settings = parse(readFileSync(join(checkout, 'config.example.yaml'), 'utf8'));
  const mock = { name: 'mock', model: 'mock', base_url: `${model.origin}/v1`, api_key: 'made-up' };
  settings.models = [{ ...mock, use: 'langchain_openai:ChatOpenAI', supports_thinking: true }];
  const tool = (name: string, service: string) => ({
    ...{ name, group: 'web', use: `deerflow.community.${service}.tools:${name}_tool` },
    ...{ base_url: web.origin, allow_private_addresses: true },
  });
  const local = settings.tools.filter(({ group }) => group !== 'web');
  settings.tools = [tool('web_search', 'searxng'), tool('web_fetch', 'crawl4ai'), ...local];
  settings.sandbox.allow_host_bash = true;
  settings.uploads.auto_convert_documents = true;
  settings.suggestions.enabled = false;
  settings.memory.backend_config.token_counting = 'char';
  settings.summarization.trigger = [{ type: 'messages', value: 30 }];
  writeFileSync(join(folder, 'config.yaml'), stringify(settings));
  return folder;
}

/** Runs DeerFlow's own gateway and frontend, with the login on, behind what does the work of its nginx. */
export async function startDeerFlowServer(checkout: string, project: string, ports: number[]) {
  const gateway = await startProgram((port, home) => ({
    command: join(checkout, PYTHON),
    args: `-m uvicorn app.gateway.app:app --host 127.0.0.1 --port ${port}`.split(' '),
    cwd: join(project, 'backend'),
    env: {
      PYTHONPATH: `.:${join(checkout, 'backend')}`,
      DEER_FLOW_PROJECT_ROOT: project,
      DEER_FLOW_HOME: home,
      AUTH_JWT_SECRET: 'made-up-'.repeat(5),
    },
    network: { ports },
    health: '/health',
  }));
  const folder = join(checkout, 'frontend');
  const frontend = await startProgram((port) => ({
    ...nextStart(folder, port),
    env: {
      NEXT_TELEMETRY_DISABLED: '1',
      SKIP_ENV_VALIDATION: '1',
      DEER_FLOW_INTERNAL_GATEWAY_BASE_URL: `http://127.0.0.1:${gateway.port}`,
    },
    network: { ports: [gateway.port] },
    health: '/login',
  }));
  const front = await listen(
    createServer((incoming, response) => {
      const { method, headers, url = '' } = incoming;
      const { port } = url.startsWith('/api/') ? gateway : frontend;
      const path = url.replace(/^\/api\/langgraph\//, '/api/');
      const onward = request({ host: '127.0.0.1', port, path, method, headers, agent: false }, (reply) =>
        reply
          .on('error', () => response.destroy())
          .pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      );
      response.on('close', () => onward.destroy());
      incoming.pipe(onward.on('error', () => response.destroy()));
    }),
  );
  return {
    port: front.port,
    restart: gateway.restart,
    close: () => Promise.all([front.close(), frontend.close(), gateway.close()]),
  };
}
