import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { request as forward, type ServerResponse } from 'node:http';
import { join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { redirect, startSite } from '../../harness';
import { type Handler, json, pathOf } from '../../harness/routes';
import { madeUpJwt } from '../../harness/secrets';
import { nextStart, startProgram } from './program';
import type { Message } from './recorded-threads';

const COOKIES = ['access_token=mock; Path=/; HttpOnly; SameSite=Lax', 'csrf_token=mock; Path=/'];
const FIXED = {
  '/api/v1/auth/setup-status': { needs_setup: false },
  '/api/v1/auth/providers': { providers: [{ id: 'corp', display_name: 'Corp SSO', type: 'oidc' }] },
  '/api/models': {
    models: [{ id: 'm', name: 'm', model: 'm', display_name: 'Mock' }],
    token_usage: { enabled: false },
  },
  '/api/features': {
    agents_api: { enabled: true },
    browser_control: { enabled: false },
    mcp_tasks: { enabled: false },
  },
  '/api/skills': { skills: [] },
  '/api/agents': { agents: [] },
  '/api/channels/providers': { enabled: false, providers: [] },
  '/api/channels/connections': { connections: [] },
  '/api/suggestions/config': { enabled: false },
};

export interface DeerFlowRun {
  /** An answer's `pieces` say how it streams. */
  messages: (Message & { pieces?: string[] })[];
  /** The text of the files that it writes, by path. */
  files?: Record<string, string>;
  /** The folder of a recorded thread, for its files. */
  folder?: string;
  pauseMs?: number;
}

class Thread {
  readonly messages: (Message & { run: string })[] = [];
  readonly files: Record<string, string> = {};
  readonly artifacts = new Set<string>();
  folder?: string;
  /** That of a side chat names its parent. */
  metadata: { parent_thread_id?: string } = {};

  constructor(readonly id: string) {}

  values = () => ({ title: 'Chat', messages: this.messages, artifacts: [...this.artifacts] });
  row = () => ({
    thread_id: this.id,
    created_at: new Date(),
    updated_at: new Date(),
    metadata: this.metadata,
    status: 'idle',
    values: { title: 'Chat' },
  });
  state = () => ({
    ...{
      values: this.values(),
      next: [],
      tasks: [],
      metadata: {},
      created_at: new Date(),
      parent_checkpoint: null,
    },
    checkpoint: { thread_id: this.id, checkpoint_id: `c${this.messages.length}`, checkpoint_ns: '' },
  });

  file(path: string): string | Buffer | undefined {
    const recorded = this.folder && join(this.folder, normalize(path).replace('/mnt', ''));
    return this.files[path] ?? (recorded && existsSync(recorded) ? readFileSync(recorded) : undefined);
  }

  async stream(
    { messages, files, folder, pauseMs = 5 }: DeerFlowRun,
    input: Message[],
    response: ServerResponse,
  ) {
    const run = randomUUID();
    const headers = {
      'content-type': 'text/event-stream',
      'content-location': `/api/threads/${this.id}/runs/${run}`,
    };
    response.writeHead(200, headers);
    const send = (event: string, data: unknown) =>
      response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\nid: ${randomUUID()}\n\n`);
    Object.assign(this.files, files);
    this.folder = folder ?? this.folder;
    send('metadata', { run_id: run, thread_id: this.id });
    this.messages.push(...input.map((message) => ({ id: randomUUID(), ...message, run })));
    send('values', this.values());
    for (const { pieces = [], ...given } of messages) {
      const message = { id: randomUUID(), ...given };
      const node = message.type === 'ai' ? 'model' : 'tools';
      const meta = { langgraph_node: node, run_id: run };
      for (const content of pieces) {
        send('messages', [
          { type: 'AIMessageChunk', id: message.id, content, tool_calls: [], tool_call_chunks: [] },
          meta,
        ]);
        await sleep(pauseMs);
      }
      if (message.type === 'tool') send('messages', [message, meta]);
      for (const { name, args } of message.tool_calls ?? [])
        if (name === 'present_files') for (const path of args.filepaths as string[]) this.artifacts.add(path);
      this.messages.push({ ...message, run });
      send('updates', { [node]: { messages: [message] } });
      send('values', this.values());
      await sleep(pauseMs);
    }
    send('end', null);
    response.end();
  }
}

/** Runs a built copy of DeerFlow's real frontend, behind a stand-in for its gateway. */
export async function startDeerFlow(folder: string) {
  const threads = new Map<string, Thread>();
  const runs: DeerFlowRun[] = [];
  const thread = (id: string) => threads.get(id) ?? (threads.set(id, new Thread(id)).get(id) as Thread);
  const app = { runs, ended: 0 };

  const onThread: Handler = async (request, response) => {
    const [, id, rest] = /threads\/?([^/]*)\/?(.*)/.exec(pathOf(request)) as RegExpExecArray;
    const body = JSON.parse(request.body || '{}');
    if (id === 'search') {
      const parent = body.metadata?.parent_thread_id;
      const sideChats = [...threads.values()].filter(
        ({ metadata }) => parent && metadata.parent_thread_id === parent,
      );
      return json(sideChats.map(({ row }) => row()));
    }
    const shown = thread(id || body.thread_id || randomUUID());
    if (!id) shown.metadata = body.metadata ?? {};
    if (rest === 'runs/stream') {
      await shown.stream(runs.shift() ?? { messages: [] }, body.input.messages, response);
      app.ended++;
      return undefined;
    }
    if (rest.startsWith('artifacts/')) {
      const file = shown.file(decodeURIComponent(rest.slice('artifacts'.length)));
      return file === undefined ? { status: 404 } : { body: file };
    }
    const replies = {
      '': shown.row(),
      history: shown.messages.length > 0 ? [shown.state()] : [],
      state: shown.state(),
      runs: [],
      'scheduled-tasks': [],
      goal: { goal: null },
      'uploads/limits': { max_files: 10, max_file_size: 5e7, max_total_size: 1e8 },
      'messages/page': {
        data: shown.messages
          .map((content, at) => ({
            run_id: content.run,
            seq: at + 1,
            content,
            metadata: { caller: 'lead_agent' },
          }))
          .filter(({ content }) => !content.additional_kwargs?.hide_from_ui),
        has_more: false,
      },
    };
    return rest in replies ? json(replies[rest]) : { status: 404 };
  };

  const site = await startSite(
    {
      ...Object.fromEntries(Object.entries(FIXED).map(([path, body]) => [path, json(body)])),
      '/api/v1/auth/me': ({ headers }) =>
        headers.cookie?.includes('access_token')
          ? json({ id: 'u1', email: 'me@example.com', system_role: 'admin', needs_setup: false })
          : { status: 401 },
      '/api/v1/auth/oauth/*': ({ headers }) => {
        const nonce = () => randomBytes(32).toString('base64url');
        const query = new URLSearchParams({
          ...{ response_type: 'code', client_id: 'deerflow', scope: 'openid email profile' },
          redirect_uri: `http://${headers.host}/api/v1/auth/callback/corp`,
          ...{ state: madeUpJwt(), nonce: nonce(), code_challenge: nonce(), code_challenge_method: 'S256' },
        });
        return redirect(`https://sso.corp.example/authorize?${query}`);
      },
      '/api/v1/auth/callback/*': { status: 302, headers: { location: '/workspace', 'set-cookie': COOKIES } },
      '/api/threads*': onThread,
      '/api/langgraph/threads*': onThread,
      '/api/*': { status: 404 },
      '/*': ({ path, method, headers, body }, response) => {
        forward({ host: '127.0.0.1', port: frontend.port, path, method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
        )
          .on('error', () => response.destroy())
          .end(body);
        return undefined;
      },
    },
    { host: 'deerflow.localhost' },
  );
  const frontend = await startProgram((port) => ({
    ...nextStart(folder, port),
    env: {
      NEXT_TELEMETRY_DISABLED: '1',
      SKIP_ENV_VALIDATION: '1',
      DEER_FLOW_INTERNAL_GATEWAY_BASE_URL: site.originAt('127.0.0.1'),
    },
  }));
  return Object.assign(app, { site, close: () => Promise.all([site.close(), frontend.close()]) });
}
