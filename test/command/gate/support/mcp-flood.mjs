// An MCP server that sends as much as it is asked for, and no faster than it is read. It also serves HTTP.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

let notices = 0;
let awaitsReader = false;

async function answer({ id, params: { count = 0, bytes = 0 } = {} }, output, frame) {
  const send = async (message) => {
    if (output.write(frame(JSON.stringify({ jsonrpc: '2.0', ...message })))) return;
    awaitsReader = true;
    await once(output, 'drain');
    awaitsReader = false;
  };
  for (notices = 0; notices < count; notices++) {
    await send({
      method: 'notifications/message',
      params: { level: 'info', data: `${notices} ${'-'.repeat(100)}` },
    });
  }
  await send({ id, result: { text: 'x'.repeat(bytes) } });
}

// Tells how far it has come whenever its reader holds it up for a whole interval.
let before = -1;
setInterval(() => {
  if (awaitsReader && notices === before) console.error(`held up at ${notices}`);
  before = notices;
}, 500).unref();

if (process.argv[2] === 'http') {
  const server = createServer(async (request, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await answer(JSON.parse(await text(request)), response, (json) => `data: ${json}\n\n`);
    response.end();
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    await answer(JSON.parse(line), process.stdout, (json) => `${json}\n`);
  }
}
