import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from './package-root';

export const BROWSERS = ['chrome', 'firefox'] as const;
export type BrowserName = (typeof BROWSERS)[number];

/** The directory of the built extension. Throws if it has not been built. */
export function extensionPath(browser: BrowserName): string {
  const directory = join(packageRoot(), '.output', `${browser}-mv3`);
  if (!existsSync(join(directory, 'manifest.json'))) {
    throw new Error(`there is no built extension in ${directory}: run "npm run build:${browser}" first`);
  }
  return directory;
}
