import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

/**
 * The engine's plugins, for a configuration file. Vite warns of each import without a file ending that such a file
 * reaches, and the plugins reach far into src/. Its module runner has no such need.
 */
export const { enginePlugins } = (
  await runnerImport<typeof import('../build/plugins')>(
    fileURLToPath(new URL('../build/plugins.ts', import.meta.url)),
  )
).module;
