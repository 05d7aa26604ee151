import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installChatKits, installOpenCode } from './install';
import type { MockModel } from './mock-model';
import { startProgram } from './program';
import type { Web } from './web';

const script = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export async function startChainlit(model: MockModel, web: Web) {
  const bin = await installChatKits();
  return startProgram((port) => ({
    command: join(bin, 'chainlit'),
    args: ['run', script('chainlit_chat.py'), ...`--headless --host 127.0.0.1 --port ${port}`.split(' ')],
    env: { MODEL: model.origin, SEARCH: web.origin, PYTHONDONTWRITEBYTECODE: '1' },
    network: { ports: [model.port, web.sink.port] },
  }));
}

export async function startStreamlit(model: MockModel) {
  const bin = await installChatKits();
  const options = '--server.headless true --browser.gatherUsageStats false --server.address 127.0.0.1';
  return startProgram((port) => ({
    command: join(bin, 'streamlit'),
    args: ['run', script('streamlit_chat.py'), ...`${options} --server.port ${port}`.split(' ')],
    env: { MODEL: model.origin },
    network: { ports: [model.port] },
  }));
}

/** Its project is the home folder, which holds `files`. */
export async function startOpenCode(model: MockModel, web: Web, files: Record<string, string>) {
  const command = await installOpenCode();
  const options = { baseURL: `${model.origin}/v1`, apiKey: 'made-up' };
  const provider = { mock: { npm: '@ai-sdk/openai-compatible', options, models: { mock: {} } } };
  const off = 'AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD SHARE'.split(' ');
  return startProgram((port, home) => {
    mkdirSync(join(home, 'project'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(home, 'project', name), text);
    return {
      command,
      args: `serve --hostname 127.0.0.1 --port ${port}`.split(' '),
      cwd: join(home, 'project'),
      env: {
        ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider,
          model: 'mock/mock',
          enabled_providers: ['mock'],
        }),
        npm_config_offline: 'true',
      },
      network: { ports: [model.port, web.sink.port], hosts: web.hosts },
      health: '/global/health',
    };
  });
}
