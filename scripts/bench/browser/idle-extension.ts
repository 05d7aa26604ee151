import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserKind } from '../../../test/harness';

const EVERYWHERE = "{ urls: ['<all_urls>'] }";

/** The one listener that each browser's floor cannot do without, doing nothing. */
const IDLE = {
  chromium: {
    script: `chrome.webRequest.onErrorOccurred.addListener(() => {}, ${EVERYWHERE});`,
    fields: {
      permissions: ['webRequest', 'declarativeNetRequest'],
      background: { service_worker: 'idle.js' },
    },
  },
  firefox: {
    script: `browser.webRequest.onBeforeRequest.addListener(() => ({}), ${EVERYWHERE}, ['blocking']);`,
    fields: {
      permissions: ['webRequest', 'webRequestBlocking'],
      background: { scripts: ['idle.js'] },
      browser_specific_settings: { gecko: { id: 'idle@sluice.test' } },
    },
  },
};

/** Returns its folder, which the caller removes. */
export function writeIdleExtension(kind: BrowserKind): string {
  const { script, fields } = IDLE[kind];
  const folder = mkdtempSync(join(tmpdir(), 'sluice-idle-'));
  const manifest = {
    manifest_version: 3,
    name: 'Idle',
    version: '1',
    host_permissions: ['<all_urls>'],
    ...fields,
  };
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'idle.js'), script);
  return folder;
}
