import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ensureSandbox } from '../../../scripts/setup/sandbox.mjs';

const CACHE =
  process.env.SLUICE_APPS_CACHE ?? fileURLToPath(new URL('../../../.cache/apps', import.meta.url));
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

const OLD_DSH = {
  private: true,
  dependencies: { '@deepseek-ai/dsh': '0.1.0-rc.8' },
  // This release does not start with the later versions that its ranges allow.
  pnpm: {
    overrides: {
      '@deepseek-ai/cordis': '4.0.1',
      '@deepseek-ai/cordis-plugin-group': '1.0.1',
      '@deepseek-ai/cordis-plugin-hmr': '1.0.16',
      '@deepseek-ai/cordis-plugin-include': '1.0.6',
      '@deepseek-ai/cordis-plugin-loader': '1.0.2',
      '@deepseek-ai/cordis-plugin-timer': '1.1.3',
    },
  },
};

const DSH = {
  '0.1.0-rc.8': { folder: 'dsh', manifest: OLD_DSH },
  '0.1.5-rc.2': {
    folder: 'dsh-0.1.5',
    manifest: { private: true, dependencies: { '@deepseek-ai/dsh': '0.1.5-rc.2' } },
  },
};
export type DshVersion = keyof typeof DSH;
export const DSH_VERSIONS = Object.keys(DSH) as DshVersion[];

/** False for a version that the set-up had to skip. */
export const hasDsh = (version: DshVersion) => existsSync(join(CACHE, `${DSH[version].folder}.json`));

const run = promisify(execFile);

/** Fills a folder of the cache, unless an earlier run finished doing so from the same recipe. */
async function cached(name: string, recipe: unknown, fill: (folder: string) => Promise<unknown>) {
  const folder = join(CACHE, name);
  const stamp = `${folder}.json`;
  const wanted = JSON.stringify(recipe);
  if (existsSync(folder) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return folder;
  console.log(`Installing ${name} into ${folder}…`);
  for (const path of [stamp, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  await fill(folder);
  writeFileSync(stamp, wanted);
  return folder;
}

function condaClient(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const client = CONDA_CLIENTS.find((name) => folders.some((folder) => existsSync(join(folder, name))));
  if (client) return client;
  throw new Error(`The apps come from conda-forge. Put one of ${CONDA_CLIENTS.join(', ')} on the PATH.`);
}

/** Returns the folder with the packages' programs. */
async function fromCondaForge(name: string, packages: string[]): Promise<string> {
  const folder = await cached(name, packages, (prefix) =>
    run(
      condaClient(),
      [
        'create',
        '--yes',
        '--quiet',
        '--prefix',
        prefix,
        '--override-channels',
        '-c',
        'conda-forge',
        ...packages,
      ],
      { env: { MAMBA_ROOT_PREFIX: join(CACHE, 'mamba'), ...process.env }, maxBuffer: 1 << 26 },
    ),
  );
  return join(folder, 'bin');
}

/** Returns Node 22 and the folder with the packages. */
async function fromNpm(name: string, manifest: object) {
  const bin = await fromCondaForge('node22', ['nodejs>=22.19,<23', 'pnpm=10']);
  const folder = await cached(name, manifest, (cwd) => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
    return run(
      join(bin, 'pnpm'),
      ['install', '--ignore-scripts', '--ignore-workspace', '--config.node-linker=hoisted'],
      { cwd, env: { ...process.env, PATH: bin + delimiter + process.env.PATH }, maxBuffer: 1 << 26 },
    );
  });
  return { node: join(bin, 'node'), folder };
}

/** Returns the folder with the packages' programs. Each app has an environment of its own, since their pins differ. */
async function fromPyPi(name: string, packages: string[]): Promise<string> {
  const bin = await fromCondaForge('python', ['python=3.12', 'uv']);
  const env = { UV_CACHE_DIR: join(CACHE, 'uv'), UV_NATIVE_TLS: '1', UV_HTTP_TIMEOUT: '600', ...process.env };
  const uv = (...args: string[]) => run(join(bin, 'uv'), ['--quiet', ...args], { env });
  const folder = await cached(name, packages, async (prefix) => {
    await uv('venv', '--python', join(bin, 'python'), prefix);
    await uv('pip', 'install', '--python', prefix, ...packages);
  });
  return join(folder, 'bin');
}

export const KHOJ_VERSIONS = ['1.42.10', '2.0.0b28'];
/** Khoj sets no upper bound for Starlette, and serves no page with version 1. */
export const installKhoj = (version: string) =>
  fromPyPi(`khoj-${version}`, [`khoj[local]==${version}`, 'starlette<1']);
export const installOpenWebUi = () => fromPyPi('open-webui', ['open-webui==0.12.4']);
export const installChatKits = () => fromPyPi('chainlit', ['chainlit==2.12.0', 'streamlit==1.65.0']);

export async function installDsh(version: DshVersion) {
  const { node, folder } = await fromNpm(DSH[version].folder, DSH[version].manifest);
  return { node, script: join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js') };
}

export function installLangGraph() {
  const dependencies = {
    '@langchain/core': '1.5.1',
    '@langchain/langgraph': '1.7.5',
    '@langchain/langgraph-api': '1.7.0',
    '@langchain/langgraph-checkpoint': '1.2.3',
    '@langchain/langgraph-sdk': '1.17.0',
    '@langchain/openai': '1.8.5',
    typescript: '5.9.3',
    zod: '4.6.7',
  };
  return fromNpm('langgraph', { private: true, dependencies });
}

export async function installOpenCode(): Promise<string> {
  const { folder } = await fromNpm('opencode', { private: true, dependencies: { 'opencode-ai': '1.19.5' } });
  return join(folder, `node_modules/opencode-linux-${process.arch}/bin/opencode`);
}

export async function installLlamaCpp(): Promise<string> {
  const build = process.platform === 'linux' ? '=cpu*' : '';
  return join(await fromCondaForge('llama', [`llama.cpp=9222${build}`]), 'llama-server');
}

export async function installGradio(): Promise<string> {
  return join(await fromCondaForge('gradio', ['gradio=6.8', 'pytz']), 'python');
}

/** Vitest's global set-up, so that no test's time limit has to cover a download. */
export async function setup(): Promise<void> {
  await installDsh('0.1.0-rc.8');
  await installDsh('0.1.5-rc.2').catch((error) => {
    // A mirror may have the release without all of its packages.
    const [missing] = /No matching version found for \S+/.exec(error.stdout) ?? [];
    if (!missing) throw error;
    console.warn(`Skipping DeepSeek Harness 0.1.5-rc.2, which this registry cannot install. ${missing}`);
  });
  await installLlamaCpp();
  await installGradio();
  await installLangGraph();
  if (process.platform !== 'linux') return;
  await ensureSandbox();
  for (const version of KHOJ_VERSIONS) await installKhoj(version);
  await installOpenWebUi();
  await installChatKits();
  await installOpenCode();
}
