import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserKind } from '../../../test/harness';

const RULE = { id: 1, action: { type: 'block' }, condition: { initiatorDomains: ['elsewhere.test'] } };

/**
 * The least that an extension needs to stop a request in each browser. Firefox's rules cannot name the top site, so
 * there it is a blocking listener.
 */
export const YARDSTICKS = {
  chromium: {
    name: 'an extension with one declarativeNetRequest rule',
    files: { 'rules.json': JSON.stringify([RULE]) },
    fields: {
      permissions: ['declarativeNetRequest'],
      declarative_net_request: { rule_resources: [{ id: 'one', enabled: true, path: 'rules.json' }] },
    },
  },
  firefox: {
    name: 'an extension with one blocking webRequest listener that does nothing',
    files: {
      'idle.js': `browser.webRequest.onBeforeRequest.addListener(() => ({}), { urls: ['<all_urls>'] }, ['blocking']);`,
    },
    fields: {
      permissions: ['webRequest', 'webRequestBlocking'],
      background: { scripts: ['idle.js'] },
      browser_specific_settings: { gecko: { id: 'yardstick@sluice.test' } },
    },
  },
};

/** Returns its folder, which the caller removes. */
export function writeYardstick(kind: BrowserKind): string {
  const { files, fields } = YARDSTICKS[kind];
  const folder = mkdtempSync(join(tmpdir(), 'sluice-yardstick-'));
  const manifest = {
    manifest_version: 3,
    name: 'Yardstick',
    version: '1',
    host_permissions: ['<all_urls>'],
    ...fields,
  };
  for (const [name, text] of Object.entries({ ...files, 'manifest.json': JSON.stringify(manifest) }))
    writeFileSync(join(folder, name), text);
  return folder;
}
