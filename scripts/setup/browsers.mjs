import { aptInstall } from './apt.mjs';
import { importSource, run } from './run.mjs';

const SOURCES = {
  chromium: { apt: 'chromium', download: 'chrome', channel: 'stable' },
  firefox: { apt: 'firefox-esr', download: 'firefox', channel: 'esr' },
};

/** A minimal system has no fonts, and screenshots would show no text. */
const FONTS = 'fonts-liberation';

const { BROWSER_SETTINGS, downloadFolder, findBrowser } = await importSource(
  'src/demo/browsers/find-browser.ts',
);
const { manifestFor } = await importSource('scripts/build/manifest.ts');

function oldestVersion(kind) {
  const manifest = manifestFor(kind === 'chromium' ? 'chrome' : 'firefox');
  const version =
    manifest.minimum_chrome_version ?? manifest.browser_specific_settings.gecko.strict_min_version;
  return Number.parseInt(version, 10);
}

export async function isUsable(kind, search) {
  const path = findBrowser(kind, search);
  // On Windows, asking a browser for its version opens a window.
  if (!path || process.env[BROWSER_SETTINGS[kind]] || process.platform === 'win32') return Boolean(path);
  const { output } = await run(path, ['--version'], { quiet: true });
  return Number(/ (\d+)\.\d/.exec(output)?.[1]) >= oldestVersion(kind);
}

async function download(kind) {
  const { detectBrowserPlatform, install, resolveBuildId } = await import('@puppeteer/browsers');
  const { download: browser, channel } = SOURCES[kind];
  console.log(`Downloading ${kind} into ${downloadFolder()}…`);
  const buildId = await resolveBuildId(browser, detectBrowserPlatform(), channel);
  await install({ browser, buildId, cacheDir: downloadFolder() });
}

const lastLine = (text) => text.trim().split('\n').at(-1);

/** Finds each browser, or installs it with apt, or downloads it. Throws with advice if all three fail. */
export async function ensureBrowsers(kinds, search = {}) {
  const missing = [];
  for (const kind of kinds) if (!(await isUsable(kind, search))) missing.push(kind);
  if (missing.length === 0) return;
  const apt = await aptInstall([...missing.map((kind) => SOURCES[kind].apt), FONTS]);
  for (const kind of missing) {
    if (await isUsable(kind, search)) continue;
    const failure = await download(kind).catch((error) => error.message);
    if (await isUsable(kind, search)) continue;
    throw new Error(
      [
        `Sluice needs ${kind} ${oldestVersion(kind)} or later and could not install it.`,
        `  apt: ${apt.ok ? 'its version is too old or does not start' : lastLine(apt.output)}`,
        `  download: ${failure ?? 'the downloaded browser does not start'}`,
        `Install it yourself, or set ${BROWSER_SETTINGS[kind]} to its executable.`,
      ].join('\n'),
    );
  }
}
