import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';
import { startSite } from '../../harness';
import { TOOLS } from '../../wire/agent-servers';
import { installLangGraph } from './install';
import { nextStart, startProgram } from './program';

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** The real LangGraph server, whose graph asks `modelOrigin` and has its tools answered at `toolsUrl`. */
export async function startLangGraph(modelOrigin: string, toolsUrl: string) {
  const { node, folder } = await installLangGraph();
  const server = await startProgram((port, home) => {
    symlinkSync(join(folder, 'node_modules'), join(home, 'node_modules'));
    copyFileSync(beside('langgraph-graph.mjs'), join(home, 'graph.mjs'));
    const options = {
      port,
      host: '127.0.0.1',
      nWorkers: 2,
      cwd: home,
      graphs: { agent: './graph.mjs:graph' },
      http: { app: './graph.mjs:app' },
    };
    const start = `import { startServer } from '@langchain/langgraph-api/server'; await startServer(${JSON.stringify(options)});`;
    return {
      command: node,
      args: ['--input-type=module', '--eval', start],
      env: {
        MODEL_URL: `${modelOrigin}/v1`,
        TOOLS_URL: toolsUrl,
        TOOLS: TOOLS.join(),
        LANGSMITH_TRACING: 'false',
      },
    };
  });
  return { origin: `http://127.0.0.1:${server.port}`, close: server.close };
}

/** A page with no profile, on the real client. */
export async function startLangGraphPage() {
  const { folder } = await installLangGraph();
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'silent',
    publicDir: false,
    resolve: {
      alias: {
        '@langchain/langgraph-sdk': join(folder, 'node_modules/@langchain/langgraph-sdk/dist/client.js'),
      },
    },
    build: { write: false, minify: false, lib: { entry: beside('langgraph-page.ts'), formats: ['es'] } },
  })) as Rolldown.RolldownOutput[];
  const page =
    '<link rel="icon" href="data:,"><textarea></textarea><script type="module" src="/page.js"></script>';
  return startSite({ '/': page, '/page.js': output[0].code }, { host: 'chat.localhost' });
}

/** A built agent-chat-ui. */
export async function startAgentChatUi(folder: string) {
  const { node } = await installLangGraph();
  const program = await startProgram((port) => ({
    ...nextStart(folder, port),
    command: node,
    env: { NEXT_TELEMETRY_DISABLED: '1' },
  }));
  return { origin: `http://chat.localhost:${program.port}`, close: program.close };
}
