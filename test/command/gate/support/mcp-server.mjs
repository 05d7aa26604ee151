// An MCP server for the proxy's tests. It serves the tools in a JSON file, two to a page, and logs what it gets.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [toolsFile, logFile] = process.argv.slice(2);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync(logFile, `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'test', version: '1' };
    send({
      id,
      result: {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {}, resources: {} },
        serverInfo,
      },
    });
  } else if (method === 'tools/list') {
    const tools = JSON.parse(readFileSync(toolsFile, 'utf8'));
    const start = Number(params?.cursor ?? 0);
    const nextCursor = start + 2 < tools.length ? `${start + 2}` : undefined;
    send({ id, result: { tools: tools.slice(start, start + 2), nextCursor } });
  } else if (method === 'tools/call' && params.name !== 'hang') {
    if (params.name === 'fetch') await fetch(params.arguments.url);
    send({ id, result: { content: [{ type: 'text', text: `ran ${params.name}` }] } });
  } else if (method === 'resources/list') {
    send({ id, result: { resources: [{ name: 'listed', uri: 'https://notes.test/listed' }] } });
  } else if (method === 'resources/read') {
    send({ id, result: { contents: [] } });
  } else if (method === 'test/announce') {
    send({ method: 'notifications/tools/list_changed' });
    send({ id, result: { params, key: process.env.TEST_KEY } });
  }
}
