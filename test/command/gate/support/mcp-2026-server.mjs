// A server on the official SDK that speaks only revision 2026-07-28. As a program, it serves standard input and output.
import { fileURLToPath } from 'node:url';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const region = { type: 'string', 'x-mcp-header': 'Region' };
const TOOLS = [
  {
    name: 'weather',
    inputSchema: { type: 'object', properties: { region } },
    annotations: { readOnlyHint: true },
  },
  { name: 'hang', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } },
  { name: 'book', inputSchema: { type: 'object' } },
];
const CONFIRM = {
  method: 'elicitation/create',
  params: { mode: 'form', message: 'Really?', requestedSchema: { type: 'object', properties: {} } },
};

/** It says that its list never changes, and may be kept for an hour. */
export function createServer(log = (_event) => {}) {
  const server = new Server({ name: 'new', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: TOOLS, ttlMs: 3_600_000, cacheScope: 'private' }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    log(params.name);
    if (params.name === 'hang') {
      await new Promise((resolve) => mcpReq.signal.addEventListener('abort', resolve));
      log('cancelled');
    }
    if (params.name === 'book' && !mcpReq.inputResponses) {
      return { resultType: 'input_required', inputRequests: { sure: CONFIRM }, requestState: 'asked' };
    }
    return { content: [{ type: 'text', text: `ran ${params.name}` }] };
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  serveStdio(() => createServer(), { legacy: 'reject' });
