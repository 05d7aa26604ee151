import { setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { type Site, startSite } from '../../harness';
import { deerflowHistory, deerflowRun } from '../../wire/deerflow';
import { dshFrame, dshFrames, dshHistory, dshReply } from '../../wire/dsh';
import { khojFrames, khojHistory } from '../../wire/khoj';
import type { Step, Turn } from '../../wire/steps';
import { pageScripts } from './bundle';

const CSRF_TOKEN = 'token-1';

/** What the servers share: scripted turns, and each thread's past. */
export class Agent {
  /** The threads whose runs were stopped through the app's own route. */
  readonly stopped: string[] = [];
  readonly #scripts = new Map<string, { steps: Step[]; endless: boolean }>();
  readonly #threads = new Map<string, Turn[]>();

  /** An endless run goes on until it is stopped. */
  script(prompt: string, steps: Step[], endless = false): void {
    this.#scripts.set(prompt, { steps, endless });
  }

  turns(thread: string): Turn[] {
    if (!this.#threads.has(thread)) this.#threads.set(thread, []);
    return this.#threads.get(thread) as Turn[];
  }

  /** Sends a turn's pieces. The last `closing` of them end the run. */
  async run<Piece>(
    thread: string,
    prompt: string,
    wire: { pieces: (turns: Turn[]) => Piece[]; closing: number; send: (piece: Piece) => void },
  ): Promise<boolean> {
    const { steps, endless } = this.#scripts.get(prompt) ?? { steps: [], endless: false };
    this.turns(thread).push({ prompt, steps });
    for (const piece of wire.pieces(this.turns(thread)).slice(0, endless ? -wire.closing : undefined)) {
      wire.send(piece);
      await sleep(1);
    }
    return !endless;
  }
}

export interface AppServer {
  site: Site;
  agent: Agent;
  pathOf(thread: string): string;
}

const json = (body: unknown) => ({
  headers: { 'content-type': 'application/json' },
  body: typeof body === 'string' ? body : JSON.stringify(body),
});

const page = (script: string, body: string, attributes = '') =>
  `<!doctype html><title>Chat</title><link rel="icon" href="data:,"><body ${attributes}>${body}
  <script type="module" src="/assets/${script}.js"></script>`;

async function deerflow(): Promise<AppServer> {
  const agent = new Agent();
  const threadOf = (path: string) => /threads\/([^/]+)/.exec(path)?.[1] as string;
  const routes = {
    ...(await pageScripts()),
    '/workspace/*': {
      headers: { 'set-cookie': `csrf_token=${CSRF_TOKEN}; Path=/; SameSite=Strict` },
      body: page(
        'deerflow',
        '<textarea name="message"></textarea><main data-testid="main-message-list"></main>',
      ),
    },
  };
  const site = await startSite(routes, { host: 'deerflow.test' });
  site.route('/api/langgraph/threads/*', async ({ path, body }, response) => {
    const thread = threadOf(path);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const ended = await agent.run(thread, JSON.parse(body).input.messages[0].content[0].text, {
      pieces: (turns) => deerflowRun(thread, turns),
      closing: 1,
      send: (event) => response.write(event),
    });
    if (ended) response.end();
    return undefined;
  });
  site.route('/api/threads/*', ({ method, path, headers }) => {
    const thread = threadOf(path);
    if (method === 'GET') return json(deerflowHistory(agent.turns(thread)));
    const signed = headers['x-csrf-token'] === CSRF_TOKEN && headers.cookie === `csrf_token=${CSRF_TOKEN}`;
    const run = `run-${agent.turns(thread).length - 1}`;
    if (!signed || !path.endsWith(`/runs/${run}/cancel?action=interrupt`)) return { status: 403 };
    agent.stopped.push(thread);
    return { status: 202 };
  });
  return { site, agent, pathOf: (thread) => `/workspace/chats/${thread}` };
}

/** Khoj's own content security policy is left out: it would stop the tests' images before Sluice saw them. */
async function khoj(favicons: string): Promise<AppServer> {
  const agent = new Agent();
  const meta = '<meta http-equiv="Content-Security-Policy" content="font-src https://assets.khoj.dev">';
  const site = await startSite(await pageScripts(), { host: 'khoj.test' });
  const html = page('khoj', '<textarea id="message"></textarea><main></main>', `data-favicons="${favicons}"`);
  site.route('/chat', html.replace('<title>', `${meta}<title>`));
  site.route('/api/chat/history', ({ url }) => {
    const thread = new URL(url).searchParams.get('conversation_id') as string;
    return json(khojHistory(thread, agent.turns(thread)));
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) => {
    let thread = '';
    socket.on('message', (data) => {
      const { type, q, conversation_id: id } = JSON.parse(String(data));
      if (type === 'interrupt') {
        agent.stopped.push(thread);
        return socket.send('{"type": "interrupt_acknowledged"}');
      }
      thread = id;
      agent.run(thread, q, {
        pieces: (turns) => khojFrames(turns[turns.length - 1]),
        closing: 4,
        send: (frame) => socket.send(frame),
      });
    });
  });
  return { site, agent, pathOf: (thread) => `/chat?conversationId=${thread}` };
}

async function dsh(): Promise<AppServer> {
  const agent = new Agent();
  const site = await startSite(await pageScripts(), { host: 'dsh.test' });
  const sockets = new Map<WebSocket, string | undefined>();
  new WebSocketServer({ server: site.server }).on('connection', (socket, { url }) =>
    sockets.set(socket, url),
  );
  site.route('/', page('dsh', '<div data-composer-card><textarea></textarea></div><main></main>'));
  site.route('/api/*', ({ body, headers, url }) => {
    if (headers.origin !== new URL(url).origin) return { status: 403 };
    const { method, payload } = JSON.parse(body);
    const { sessionId } = payload;
    if (method === 'session.history') return json(dshHistory(sessionId, agent.turns(sessionId)));
    if (method === 'session.cancel') agent.stopped.push(sessionId);
    if (method === 'session.prompt') {
      agent.run(sessionId, payload.content[0].text, {
        pieces: (turns) => dshFrames(sessionId, turns)[turns.length - 1],
        closing: 1,
        // Every tab gets every session's events.
        send: (frame) => {
          const path = frame.type.startsWith('host/') ? '/api/events.host' : '/api/events.mux';
          for (const [socket, wanted] of sockets) if (wanted === path) socket.send(dshFrame(frame));
        },
      });
    }
    return json(dshReply({ accepted: true }));
  });
  return { site, agent, pathOf: (thread) => `/?start=${thread}` };
}

/** Servers that speak each app's wire format, to a small page that renders with that app's renderer. */
export const APPS = [
  { id: 'deerflow', name: 'DeerFlow', start: deerflow },
  { id: 'khoj', name: 'Khoj', start: khoj },
  { id: 'dsh', name: 'DeepSeek Harness', start: dsh },
];
