import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Server } from 'socket.io';
import { startSite, until } from '../../harness';
import { json, pathOf } from '../../harness/routes';
import { openWebUiEvent } from '../../wire/open-webui';

/** An answer: the app's own search, what it cites, and the model's words. With `call`, it never ends. */
export interface Script {
  found: string[];
  file: { name: string; text: string };
  say: string;
  call?: { name: string; arguments: string };
}

const USER = {
  id: 'user',
  name: 'User',
  role: 'user',
  token: 'made-up',
  permissions: {},
  profile_image_url: '',
};
const CONFIG = {
  ...{ status: true, name: 'Open WebUI', version: '0.9.5', default_locale: 'en-US', default_models: 'mock' },
  features: { auth: false, enable_websocket: true },
  audio: { tts: {}, stt: {} },
  default_prompt_suggestions: [],
};

function storedAnswer({ found, file, say }: Script) {
  const cite = (source: object, text: string, name: string) => ({
    source,
    document: [text],
    metadata: [{ source: name, name }],
  });
  return {
    statusHistory: [
      { action: 'web_search_queries_generated', queries: ['otters'], done: false },
      {
        action: 'web_search',
        description: 'Searched {{count}} sites',
        urls: found,
        items: found.map((link) => ({ link })),
        done: true,
      },
    ],
    sources: [
      ...found.map((url) => cite({ type: 'web_search', name: 'otters' }, 'A public page', url)),
      cite({ type: 'file', name: file.name }, file.text, file.name),
    ],
    output: [{ type: 'message', id: 'm', content: [{ type: 'output_text', text: say }] }],
    content: say,
  };
}

/** Open WebUI's built frontend, with a stand-in for its server. */
export async function startOpenWebUi(folder: string, script: () => Script) {
  const chats = new Map<string, object>();
  const stopped: string[] = [];

  async function answer(chat: string, { id, session_id: session, user_message: turn }) {
    const { call } = script();
    const stored = storedAnswer(script());
    const reply = {
      id,
      parentId: turn.id,
      childrenIds: [],
      role: 'assistant',
      model: 'mock',
      done: true,
      ...stored,
    };
    const messages = { [turn.id]: turn, [id]: { ...reply, timestamp: turn.timestamp } };
    chats.set(chat, {
      id: chat,
      user_id: USER.id,
      chat: { title: 'Chat', models: ['mock'], history: { currentId: id, messages } },
    });
    const send = (type: string, data: object) =>
      sockets.to(session).emit('events', openWebUiEvent(chat, id, type, data));
    // The page takes events only once it has the chat's id, and then it lists the chats.
    const { length } = site.requests;
    await until(() => site.requests.slice(length).some(({ path }) => path.startsWith('/api/v1/chats/?')));
    for (const status of stored.statusHistory) send('status', status);
    send('chat:completion', { sources: stored.sources });
    if (call) send('chat:completion', { output: [{ type: 'function_call', call_id: 'c', ...call }] });
    else send('chat:completion', { output: stored.output, content: stored.content, done: true });
  }

  const site = await startSite(
    {
      '/api/config': json(CONFIG),
      '/api/version': json({ version: CONFIG.version }),
      '/api/models': json({ data: [{ id: 'mock', name: 'mock', info: { meta: {} } }] }),
      '/api/v1/auths/*': json(USER),
      '/api/v1/users/*': json({ ui: { showChangelog: false } }),
      '/api/chat/completions': ({ body }) => {
        const chat = randomUUID();
        void answer(chat, JSON.parse(body));
        return json({ status: true, task_ids: ['task'], chat_id: chat });
      },
      '/api/tasks/*': ({ method, path, headers }) => {
        if (method === 'POST' && headers.authorization === `Bearer ${USER.token}`) stopped.push(path);
        return json({ status: true, task_ids: [] });
      },
      '/api/*': (request) => json(chats.get(pathOf(request).split('/').at(-1)) ?? []),
      '/*': (request) => {
        const file = join(folder, pathOf(request));
        return {
          body: readFileSync(existsSync(file) && statSync(file).isFile() ? file : join(folder, 'index.html')),
        };
      },
    },
    { host: 'chat.localhost' },
  );
  const sockets = new Server(site.server, { path: '/ws/socket.io', serveClient: false });
  return {
    origin: site.origin,
    stopped,
    close() {
      sockets.engine.close();
      return site.close();
    },
  };
}
