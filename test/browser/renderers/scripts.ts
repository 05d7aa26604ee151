import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';

export function packageFile(path: string): string {
  return readFileSync(new URL(`../../../node_modules/${path}`, import.meta.url), 'utf8');
}

let bundled: Promise<string> | undefined;

/** react-entry.ts as one classic script, with React's production build. */
export function reactBundle(): Promise<string> {
  bundled ??= build({
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      write: false,
      lib: {
        entry: fileURLToPath(new URL('react-entry.ts', import.meta.url)),
        formats: ['iife'],
        name: 'renderers',
      },
    },
  }).then((result) => (result as Rolldown.RolldownOutput[])[0].output[0].code);
  return bundled;
}
