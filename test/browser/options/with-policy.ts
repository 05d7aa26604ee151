import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import { BROWSER_SETTINGS, findBrowser } from '../../../src/demo/browsers/find-browser';
import { launch, type TestBrowser } from '../../harness';

const CHROMIUM_POLICIES = '/etc/chromium';
const FIREFOX_ID = '{6f0d5c1e-51c3-4b7a-9a55-0c2f7e3b8d14}';

/** Chromium reads policy only from /etc, so the test needs a mount that no other process sees. */
export function canGiveChromiumPolicy(): boolean {
  const mounts = spawnSync('unshare', ['-Urm', 'mount', '--bind', tmpdir(), CHROMIUM_POLICIES]).status === 0;
  return mounts && Boolean(findBrowser('chromium')?.startsWith('/usr/'));
}

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, content, { mode: 0o755 });
  renameSync(`${path}.new`, path);
}

/** Starts a browser through a script that begins with `prefix`, which affects that browser alone. */
async function launchAfter(kind, folder, prefix) {
  const script = join(folder, 'browser.sh');
  write(script, `#!/bin/sh\n${prefix} '${findBrowser(kind)}' "$@"\n`);
  vi.stubEnv(BROWSER_SETTINGS[kind], script);
  const browser: TestBrowser = await launch(kind).finally(() => vi.unstubAllEnvs());
  const close = () => browser.close().finally(() => rmSync(folder, { recursive: true, force: true }));
  return { browser, close };
}

export async function launchChromiumWithPolicy(id: string, policy: object) {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-policy-'));
  const setPolicy = (next: object) =>
    write(
      join(folder, 'etc/policies/managed/sluice.json'),
      JSON.stringify({ '3rdparty': { extensions: { [id]: next } } }),
    );
  setPolicy(policy);
  const prefix = `exec unshare -Urm sh -c 'mount --bind "${folder}/etc" ${CHROMIUM_POLICIES} && exec "$0" "$@"'`;
  return { ...(await launchAfter('chromium', folder, prefix)), setPolicy };
}

/** On Linux, Firefox also takes managed storage from the home directory. */
export function launchFirefoxWithPolicy(data: object) {
  const home = mkdtempSync(join(tmpdir(), 'sluice-policy-'));
  const manifest = { name: FIREFOX_ID, description: 'Policy for a test', type: 'storage', data };
  write(join(home, `.mozilla/managed-storage/${FIREFOX_ID}.json`), JSON.stringify(manifest));
  return launchAfter('firefox', home, `HOME='${home}' exec`);
}
