import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';
import type { Routes } from '../../harness/routes';

let bundled: Promise<Routes> | undefined;

/** The pages' scripts, with the apps' renderers, as routes below /assets/. */
export function pageScripts(): Promise<Routes> {
  const entry = ['deerflow', 'khoj', 'dsh'].map((name) =>
    fileURLToPath(new URL(`pages/${name}.ts`, import.meta.url)),
  );
  bundled ??= build({
    configFile: false,
    logLevel: 'silent',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: { dedupe: ['react', 'react-dom'] },
    build: {
      write: false,
      minify: false,
      lib: { entry, formats: ['es'], fileName: (_, name) => `${name}.js` },
      // Loaded only for diagrams, and slow to bundle.
      rolldownOptions: { external: ['mermaid'], output: { chunkFileNames: '[name]-[hash].js' } },
    },
  }).then((result) =>
    Object.fromEntries(
      (result as Rolldown.RolldownOutput[])[0].output.flatMap((file) =>
        file.type === 'chunk'
          ? [[`/assets/${file.fileName}`, { headers: { 'cache-control': 'max-age=600' }, body: file.code }]]
          : [],
      ),
    ),
  );
  return bundled;
}
