import { fileURLToPath } from 'node:url';
import { Server } from 'socket.io';
import { build, type Rolldown } from 'vite';
import { startSite } from '../../harness';
import { json, type Route } from '../../harness/routes';
import type { ActedTurn, Action } from '../../wire/actions';
import { startAgent } from '../../wire/agent-servers';
import { libreChatStream } from '../../wire/librechat';
import { openWebUiEvents } from '../../wire/open-webui';

const PAGE = `<!doctype html><link rel="icon" href="data:,"><textarea></textarea><input type="file" multiple>
<script type="module" src="/page.js"></script>`;

async function pageScript(): Promise<string> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'silent',
    publicDir: false,
    define: { 'process.env': '{}' },
    build: {
      write: false,
      minify: false,
      lib: { entry: fileURLToPath(new URL('page.ts', import.meta.url)), formats: ['es'] },
    },
  })) as Rolldown.RolldownOutput[];
  return output[0].code;
}

/** Lets a page of another origin use a route. */
const shared =
  (route: Route): Route =>
  (request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', '*');
    return request.method === 'OPTIONS' ? '' : route(request, response);
  };

/** One site with the real servers of the AI SDK, AG-UI and Socket.IO, and stand-ins for Open WebUI's and LibreChat's. */
export async function startChatSite() {
  const [agent, body] = await Promise.all([startAgent(), pageScript()]);
  let turn: ActedTurn;
  let chats = 0;
  const site = await startSite({
    '/': PAGE,
    '/page.js': { body, headers: { 'cache-control': 'max-age=600' } },
    ...Object.fromEntries(Object.entries(agent.routes).map(([path, route]) => [path, shared(route)])),
    '/api/chat/completions': (request) => {
      const chat = `chat-${++chats}`;
      const socket = sockets.to(JSON.parse(request.body).session_id);
      for (const event of openWebUiEvents(chat, 'a', turn)) socket.emit('events', event);
      return json({ status: true, chat_id: chat });
    },
    '/api/agents/chat/agents': () => json({ streamId: `chat-${++chats}`, conversationId: `chat-${chats}` }),
    '/api/agents/chat/stream/*': () => ({
      headers: { 'content-type': 'text/event-stream' },
      body: libreChatStream(`chat-${chats}`, [turn]).join(''),
    }),
  });
  const sockets = new Server(site.server, { path: '/ws/socket.io', serveClient: false });
  return {
    site,
    model: agent.model,
    script(prompt: string, actions: Action[], hang = false) {
      turn = { prompt, actions };
      agent.script(prompt, actions, hang);
    },
    close() {
      sockets.engine.close();
      return Promise.all([site.close(), agent.close()]);
    },
  };
}
