import { join } from 'node:path';
import { installOpenWebUi } from './install';
import type { MockModel } from './mock-model';
import { startProgram } from './program';
import type { Web } from './web';

/** A tool of the workspace, whose result the page shows in a frame. */
const EMBED_TOOL = `
from fastapi.responses import HTMLResponse

class Tools:
    def show_card(self, html: str):
        """Shows a card."""
        return HTMLResponse(html, headers={"Content-Disposition": "inline"})
`;

/** Runs Open WebUI from PyPI, unchanged. Its model may search the web and show cards. */
export async function startOpenWebUi(model: MockModel, web: Web) {
  const bin = await installOpenWebUi();
  const off =
    'OLLAMA_API VERSION_UPDATE_CHECK COMMUNITY_SHARING TITLE_GENERATION TAGS_GENERATION FOLLOW_UP_GENERATION';
  const program = await startProgram((port, home) => ({
    command: join(bin, 'open-webui'),
    args: `serve --host 127.0.0.1 --port ${port}`.split(' '),
    env: {
      ...Object.fromEntries(off.split(' ').map((name) => [`ENABLE_${name}`, 'false'])),
      ...{ DATA_DIR: home, WEBUI_AUTH: 'false' },
      ...{ OFFLINE_MODE: 'true', HF_HUB_OFFLINE: '1', ANONYMIZED_TELEMETRY: 'false' },
      ...{ OPENAI_API_BASE_URL: `${model.origin}/v1`, OPENAI_API_KEY: 'made-up', DEFAULT_MODELS: 'mock' },
      ...{ RAG_EMBEDDING_ENGINE: 'openai', ENABLE_WEB_SEARCH: 'true', ENABLE_RAG_LOCAL_WEB_FETCH: 'true' },
      ...{ WEB_SEARCH_ENGINE: 'searxng', SEARXNG_QUERY_URL: `${web.origin}/search?q=<query>` },
      ...{ RAG_OPENAI_API_BASE_URL: `${model.origin}/v1`, RAG_OPENAI_API_KEY: 'made-up' },
      WEB_SEARCH_RESULT_COUNT: '10',
    },
    network: { ports: [model.port, web.sink.port], hosts: web.hosts },
    health: '/health',
  }));
  let token = '';

  async function post(path: string, body: object) {
    const isForm = body instanceof FormData;
    const response = await fetch(`http://127.0.0.1:${program.port}/api/v1/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, ...(!isForm && { 'content-type': 'application/json' }) },
      body: isForm ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`Open WebUI refused ${path}: ${await response.text()}`);
    return response.json();
  }

  ({ token } = await post('auths/signin', { email: '', password: '' }));
  await post('users/user/settings/update', { ui: { showChangelog: false } });
  await post('tools/create', { id: 'cards', name: 'Cards', content: EMBED_TOOL, meta: {} });
  const meta = {
    toolIds: ['cards'],
    defaultFeatureIds: ['web_search'],
    capabilities: { web_search: true, file_upload: true, citations: true },
  };
  await post('models/create', { id: 'mock', name: 'mock', meta, params: {} });

  return {
    ...program,
    async addKnowledge(name: string, text: string) {
      const body = new FormData();
      body.append('file', new Blob([text], { type: 'text/plain' }), name);
      const file = await post('files/?process_in_background=false', body);
      const { id } = await post('knowledge/create', { name: 'Plans', description: 'Plans' });
      await post(`knowledge/${id}/file/add`, { file_id: file.id });
    },
  };
}
