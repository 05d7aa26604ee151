import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../../src/demo/browsers/find-browser';

function machineWith(...programs: string[]) {
  const root = mkdtempSync(join(tmpdir(), 'sluice-find-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const program of programs) {
    mkdirSync(dirname(join(root, program)), { recursive: true });
    writeFileSync(join(root, program), '', { mode: 0o755 });
  }
  return { root, env: { PATH: join(root, 'bin'), XDG_CACHE_HOME: join(root, 'cache') } };
}

// Elsewhere the search also looks in fixed places, where the developer's own browsers are.
describe.runIf(process.platform === 'linux')('finding a browser', () => {
  it('looks on the PATH, and takes Google Chrome only where that will do', () => {
    const { root, env } = machineWith('bin/google-chrome', 'bin/firefox', 'bin/firefox-esr');
    expect(findBrowser('firefox', { env })).toBe(join(root, 'bin/firefox-esr'));
    expect(findBrowser('chromium', { env })).toBeUndefined();
    expect(findBrowser('chromium', { env, branded: true })).toBe(join(root, 'bin/google-chrome'));
  });

  it('prefers the newest download, which was made because the installed one is too old', () => {
    const download = (version: string) =>
      `cache/sluice/browsers/chrome/linux-${version}/chrome-linux64/chrome`;
    const { root, env } = machineWith('bin/chromium', download('99.0'), download('150.0'));
    expect(findBrowser('chromium', { env })).toBe(join(root, download('150.0')));
  });

  it('obeys the setting, and says so when it names nothing', () => {
    const { root, env } = machineWith('bin/chromium', 'bin/brave');
    expect(findBrowser('chromium', { env: { ...env, SLUICE_CHROMIUM: 'brave' } })).toBe(
      join(root, 'bin/brave'),
    );
    expect(() => findBrowser('chromium', { env: { ...env, SLUICE_CHROMIUM: root } })).toThrow(
      /SLUICE_CHROMIUM/,
    );
  });
});
