import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { extname, join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { KHOJ_DELIMITER } from '../../../src/apps/khoj/routes';
import { startSite } from '../../harness';
import { json } from '../../harness/routes';

export const ACCOUNT_PICTURE =
  'https://lh3.googleusercontent.com/a/ACg8ocJ3kQ9vXz7mPq2LwR5tYb8NcD1eFgH4iJ6kLmN0oPqRsTuVwX=s96-c';

const AGENT = {
  ...{ slug: 'khoj', name: 'Khoj', persona: '', color: 'orange', icon: 'Lightbulb', privacy_level: 'public' },
  ...{ managed_by_admin: true, chat_model: 'mock', files: [], input_tools: [], output_modes: [] },
};
const MODEL = { id: 1, name: 'mock', tier: 'free', description: '', strengths: '' };
const FIXED = {
  '/api/v1/user': { email: 'me@example.com', username: 'me', photo: ACCOUNT_PICTURE, is_active: true },
  '/api/chat/options': { online: 'Search online', notes: 'Notes' },
  '/api/chat/sessions': [],
  '/api/chat/title': { title: 'Chat' },
  '/api/agents': [AGENT],
  '/api/agents/conversation': AGENT,
  '/api/agents/options': { input_tools: {}, output_modes: {} },
  '/api/model/chat/options': [MODEL],
  '/api/content/computer': [],
  '/api/conversation/file-filters*': [],
  '/api/chat/conversation/file-filters*': [],
  '/api/ip': { city: 'Oslo', timezone: 'Europe/Oslo' },
  '/api/memories': [],
  '/auth/token': [],
  '/api/settings': {
    ...{ username: 'me', is_active: true, enabled_content_source: {}, subscription_state: 'subscribed' },
    ...{ chat_model_options: [MODEL], selected_chat_model_config: 1 },
    ...{ paint_model_options: [], voice_model_options: [], search_model_options: [] },
  },
};

export interface KhojAnswer {
  status?: string[];
  references?: object;
  /** In the pieces in which it streams. */
  text: string[];
  pauseMs?: number;
}

/** Serves the export of Khoj's real web client, with a stand-in for its server. */
export async function startKhoj(folder: string) {
  const chats = new Map<string, object[]>();
  const answers: KhojAnswer[] = [];
  const site = await startSite(
    {
      ...Object.fromEntries(Object.entries(FIXED).map(([path, body]) => [path, json(body)])),
      '/api/chat/history': ({ url }) => {
        const { conversation_id: id, n } = Object.fromEntries(new URL(url).searchParams);
        const chat = (chats.get(id) ?? []).slice(-Number(n ?? 0));
        return json({
          status: 'ok',
          response: { chat, agent: AGENT, conversation_id: id, slug: 'Chat', is_owner: true },
        });
      },
      '/*': ({ url }) => {
        const path = join(
          folder,
          normalize(decodeURIComponent(new URL(url).pathname)).replace(/^\/static/, ''),
        );
        const file = statSync(path, { throwIfNoEntry: false })?.isDirectory()
          ? join(path, 'index.html')
          : path;
        if (!existsSync(file)) return { status: 404 };
        return {
          headers: extname(file) === '.js' ? { 'cache-control': 'max-age=600' } : {},
          body: readFileSync(file),
        };
      },
    },
    { host: 'khoj.localhost' },
  );

  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', async (data) => {
      const { type, q, conversation_id: id } = JSON.parse(String(data));
      if (type === 'interrupt') return socket.send('{"type": "interrupt_acknowledged"}');
      const { status = [], text, pauseMs = 5, ...answer } = answers.shift() ?? { text: ['Hello.'] };
      const references = {
        inferredQueries: [],
        context: [],
        onlineContext: {},
        codeContext: {},
        ...answer.references,
      };
      const turnId = randomUUID();
      const say = async (piece: string, ms = 5) => {
        for (const frame of [piece, KHOJ_DELIMITER]) socket.send(frame);
        await sleep(ms);
      };
      const event = (name: string, value: unknown) => say(JSON.stringify({ type: name, data: value }));
      await event('metadata', { conversationId: id, turnId });
      for (const line of status) await event('status', line);
      await event('references', references);
      await event('start_llm_response', '');
      for (const piece of text) await say(piece, pauseMs);
      await event('end_llm_response', '');
      const common = { turnId, created: new Date().toISOString().slice(0, 19).replace('T', ' ') };
      chats.set(id, [
        ...(chats.get(id) ?? []),
        { ...common, by: 'you', message: q },
        {
          ...{ ...common, ...references, by: 'khoj', message: text.join('') },
          intent: { type: 'remember', query: q, 'inferred-queries': [] },
          trainOfThought: status.map((line) => ({ type: 'status', data: line })),
        },
      ]);
      await event('end_response', '');
    }),
  );
  return { site, answers };
}
