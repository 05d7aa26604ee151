import type { UserManifest } from 'wxt';
import { NO_CONTENT_PATH } from '../../src/protocol/no-content';

const SHARED_PERMISSIONS = ['webRequest', 'webNavigation', 'scripting', 'storage', 'privacy', 'alarms'];

/** docs/permissions.md gives the reason for each permission. */
export function manifestFor(browser: string): UserManifest {
  const shared: UserManifest = {
    name: '__MSG_extension_name__',
    description: '__MSG_extension_description__',
    default_locale: 'en',
    action: { default_icon: { 16: 'icon/idle-16.png', 32: 'icon/idle-32.png' } },
    host_permissions: ['<all_urls>'],
  };
  if (browser === 'firefox') {
    return {
      ...shared,
      content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
      // In the toolbar, where its badge shows.
      action: { ...shared.action, default_area: 'navbar' },
      permissions: [...SHARED_PERMISSIONS, 'webRequestBlocking', 'proxy'],
      browser_specific_settings: {
        gecko: {
          id: '{6f0d5c1e-51c3-4b7a-9a55-0c2f7e3b8d14}',
          strict_min_version: '147.0',
          data_collection_permissions: { required: ['none'], optional: ['websiteContent'] },
        },
      },
    };
  }
  return {
    ...shared,
    content_security_policy: {
      extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'",
    },
    permissions: [...SHARED_PERMISSIONS, 'declarativeNetRequest', 'offscreen'],
    // The first version with the `topDomains` rule condition.
    minimum_chrome_version: '145',
    // Under an address that changes with each start, so that no site can use it to detect Sluice.
    web_accessible_resources: [
      { resources: [NO_CONTENT_PATH], matches: ['<all_urls>'], use_dynamic_url: true },
    ],
    storage: { managed_schema: 'managed-schema.json' },
  };
}
