import { accessSync, constants, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export type BrowserKind = 'chromium' | 'firefox';

export interface BrowserSearch {
  /** Also accept Google Chrome, which ignores `--load-extension` and takes extensions only over its debugging pipe. */
  branded?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** The environment variables that name a browser's executable. */
export const BROWSER_SETTINGS = { chromium: 'SLUICE_CHROMIUM', firefox: 'SLUICE_FIREFOX' } as const;

interface Product {
  commands: string[];
  mac: string;
  windows: string;
}

const PRODUCTS = {
  chromium: {
    commands: ['chromium', 'chromium-browser'],
    mac: 'Chromium.app/Contents/MacOS/Chromium',
    windows: 'Chromium/Application/chrome.exe',
  },
  chrome: {
    commands: ['google-chrome', 'google-chrome-stable'],
    mac: 'Google Chrome.app/Contents/MacOS/Google Chrome',
    windows: 'Google/Chrome/Application/chrome.exe',
  },
  firefox: {
    commands: ['firefox-esr', 'firefox'],
    mac: 'Firefox.app/Contents/MacOS/firefox',
    windows: 'Mozilla Firefox/firefox.exe',
  },
} satisfies Record<string, Product>;

const CHROME_FOR_TESTING = 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing';

/** Where the executable lies inside one downloaded version, on each platform. */
const DOWNLOADED: Record<BrowserKind, string[]> = {
  chromium: [
    'chrome-linux64/chrome',
    'chrome-win64/chrome.exe',
    `chrome-mac-arm64/${CHROME_FOR_TESTING}`,
    `chrome-mac-x64/${CHROME_FOR_TESTING}`,
  ],
  firefox: ['firefox/firefox', 'core/firefox.exe', PRODUCTS.firefox.mac],
};

/** The folder that Sluice downloads browsers into when the system has none. */
export function downloadFolder(env: NodeJS.ProcessEnv = process.env): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'sluice', 'browsers');
}

/**
 * The path of a browser's executable, or undefined if there is none.
 * Throws when the browser's setting names something that cannot be run: using another browser would hide the mistake.
 */
export function findBrowser(kind: BrowserKind, search: BrowserSearch = {}): string | undefined {
  const env = search.env ?? process.env;
  const chosen = env[BROWSER_SETTINGS[kind]];
  if (chosen) {
    const found = [chosen, ...onPath(chosen, env)].find(isExecutable);
    if (!found) throw new Error(`${BROWSER_SETTINGS[kind]} is "${chosen}", which is not an executable file.`);
    return found;
  }
  const branded = kind === 'chromium' && search.branded ? installed(PRODUCTS.chrome, env) : [];
  return [...downloaded(kind, env), ...installed(PRODUCTS[kind], env), ...branded].find(isExecutable);
}

function onPath(command: string, env: NodeJS.ProcessEnv): string[] {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, process.platform === 'win32' ? `${command}.exe` : command));
}

function installed(product: Product, env: NodeJS.ProcessEnv): string[] {
  const windowsRoots = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']];
  return [
    ...product.commands.flatMap((command) => onPath(command, env)),
    ...['/Applications', join(homedir(), 'Applications')].map((folder) => join(folder, product.mac)),
    ...windowsRoots.flatMap((folder) => (folder ? [join(folder, product.windows)] : [])),
  ];
}

function downloaded(kind: BrowserKind, env: NodeJS.ProcessEnv): string[] {
  const folder = join(downloadFolder(env), kind === 'chromium' ? 'chrome' : 'firefox');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .flatMap((version) => DOWNLOADED[kind].map((path) => join(folder, version, path)));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
