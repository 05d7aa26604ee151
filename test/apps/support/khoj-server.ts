import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installKhoj } from './install';
import type { MockModel, Step } from './mock-model';
import { startProgram } from './program';
import type { Web } from './web';

const ADMIN = { username: 'admin@example.com', password: 'made-up-password' };

/** What the model decides in one research run. */
export type Research = ({ notes: string } | { search: string } | { read: string })[];

/** Answers the many questions that Khoj asks a model in one run. Version 2 uses tool calls, and version 1 JSON. */
export function researcher(version: string, steps: Research, answer: Step): MockModel['reply'] {
  const left = [...steps];
  let step = steps[0];
  const data = (value: object) => ({ text: JSON.stringify(value) });
  return (request) => {
    if (request.includes('Create a multi-step plan')) {
      if (left.length === 0)
        return version < '2' ? data({ scratchpad: 'Done.', tool: 'text' }) : { text: 'Done.' };
      step = left.shift();
      const [old, tool, args] =
        'notes' in step
          ? ['notes', 'semantic_search_files', { q: step.notes }]
          : 'search' in step
            ? ['online', 'search_web', { query: step.search }]
            : ['webpage', 'read_webpage', { urls: [step.read], query: `Page ${left.length}` }];
      return version < '2'
        ? data({ scratchpad: 'Next.', tool: old, query: `Step ${left.length}` })
        : { tool, args };
    }
    if (request.includes('document search assistant')) return data({ queries: [step.notes] });
    if (request.includes('advanced web search assistant')) return data({ queries: [step.search] });
    if (request.includes('web page reading assistant')) return data({ links: [step.read] });
    if (request.includes('As a professional analyst')) return { text: 'They eat urchins.' };
    if (request.includes("the user's memory manager")) return data({ create: [], delete: [] });
    return request.includes('title generator') ? { text: 'Otters' } : answer;
  };
}

/** Runs Khoj from PyPI, with its own database and web client. */
export async function startKhojServer(
  version: string,
  { model, web, gatePort, searxng }: { model: MockModel; web: Web; gatePort: number; searxng: string },
) {
  const bin = await installKhoj(version);
  const program = await startProgram((port, home) => ({
    command: join(bin, 'python'),
    args: [
      fileURLToPath(new URL('khoj_server.py', import.meta.url)),
      ...`--host 127.0.0.1 --port ${port} --anonymous-mode --non-interactive`.split(' '),
    ],
    env: {
      ...{ USE_EMBEDDED_DB: 'true', PGSERVER_DATA_DIR: join(home, 'db'), XDG_RUNTIME_DIR: home },
      ...{ KHOJ_ADMIN_EMAIL: ADMIN.username, KHOJ_ADMIN_PASSWORD: ADMIN.password },
      ...{ KHOJ_TELEMETRY_DISABLE: 'true', KHOJ_NO_HTTPS: 'true', HF_HUB_OFFLINE: '1' },
      ...{
        OPENAI_BASE_URL: `${model.origin}/v1`,
        OPENAI_API_KEY: 'made-up',
        KHOJ_DEFAULT_CHAT_MODEL: 'mock',
      },
      ...{ KHOJ_SEARXNG_URL: searxng, KHOJ_RESEARCH_ITERATIONS: '8' },
    },
    network: { ports: [model.port, web.sink.port, gatePort], hosts: web.hosts },
    health: '/api/health',
  }));
  const origin = `http://127.0.0.1:${program.port}`;
  const cookies = new Map<string, string>();

  /** Fills in a form of the admin panel, and keeps the values that it has. */
  async function submit(path: string, values: Record<string, string>) {
    const visit = async (body?: URLSearchParams) => {
      const headers = { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') };
      const method = body ? 'POST' : 'GET';
      const response = await fetch(`${origin}/server/admin/${path}`, {
        method,
        headers,
        body,
        redirect: 'manual',
      });
      for (const cookie of response.headers.getSetCookie()) {
        const [name, value] = cookie.split(/[=;]/);
        cookies.set(name, value);
      }
      return response;
    };
    const form = await (await visit()).text();
    const fields =
      /<input[^>]* name="(\w+)" value="([^"]*)"|<select name="(\w+)"(?:(?!<\/select).)*?value="(\w+)" selected/gs;
    const present = Object.fromEntries(
      [...form.matchAll(fields)].map((match) => match.slice(1).filter(Boolean)),
    );
    const response = await visit(new URLSearchParams({ ...present, ...values }));
    if (response.status !== 302) throw new Error(`Khoj refused ${path}: ${await response.text()}`);
  }

  return {
    ...program,
    async addNote(name: string, text: string) {
      const body = new FormData();
      body.append('files', new Blob([text], { type: 'text/markdown' }), name);
      const response = await fetch(`${origin}/api/content?client=web`, { method: 'PATCH', body });
      if (!response.ok) throw new Error(`Khoj refused the note: ${program.output()}`);
    },
    /** The steps that `sluice gate setup khoj` prints. */
    async useScraper(url: string, key: string) {
      await submit('login/', ADMIN);
      await submit('database/webscraper/add/', {
        name: 'Sluice',
        type: 'Firecrawl',
        api_key: key,
        api_url: url,
      });
      await submit('database/serverchatsettings/add/', { web_scraper: '1' });
    },
  };
}
