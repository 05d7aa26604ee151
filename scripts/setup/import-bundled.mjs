import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { importSource, ROOT } from './run.mjs';

/** Bundles a TypeScript file as the command is bundled, so that what is measured is what ships, and imports it. */
export async function importBundled(path) {
  const { build } = await import('vite');
  const { enginePlugins } = await importSource('scripts/build/plugins.ts');
  const outDir = `${ROOT}.cache/bundled/${path.replace(/\W+/g, '-')}`;
  const file = basename(path).replace(/\.ts$/, '.mjs');
  await build({
    root: ROOT,
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    plugins: enginePlugins(),
    ssr: { noExternal: true, external: ['@secretlint/core', '@secretlint/secretlint-rule-preset-recommend'] },
    build: { ssr: path, target: 'node20', outDir, rolldownOptions: { output: { entryFileNames: file } } },
  });
  return import(pathToFileURL(`${outDir}/${file}`).href);
}
