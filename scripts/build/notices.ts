import { readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import { RE2_LOADER_ID } from './re2-plugin';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.md';
const LIST_FILE = 'licences.json';

interface Licence {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

/** The build turns re2-wasm into a virtual module, which Vite does not trace to a package. */
function re2WasmLicence(): Licence {
  const read = (file: string): string => readFileSync(`node_modules/re2-wasm/${file}`, 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const text = `${read('LICENSE')}\n\n${readFileSync('scripts/build/re2-notice.txt', 'utf8').trim()}`;
  return { name, version, identifier: license, text };
}

function section({ name, version, identifier, text }: Licence): string {
  const heading = `## ${name} ${version}${identifier ? ` (${identifier})` : ''}`;
  const data =
    name === 'tldts' && 'It holds the Public Suffix List (publicsuffix.org), which is under the MPL 2.0.';
  return [heading, text, data].filter(Boolean).join('\n\n');
}

/** Gathers the licences of bundled packages over several Vite builds, as an extension takes, into one text. */
export function gatherNotices(): { plugin: Plugin; text: () => string } {
  const sections = new Set<string>();
  return {
    plugin: {
      name: 'sluice:notices',
      apply: 'build',
      config: () => ({ build: { license: { fileName: LIST_FILE } } }),
      generateBundle: {
        order: 'post',
        handler(_options, bundle) {
          const list = bundle[LIST_FILE];
          if (list?.type !== 'asset') throw new Error('Vite did not list the licences of the bundle.');
          for (const licence of JSON.parse(String(list.source))) sections.add(section(licence));
          delete bundle[LIST_FILE];
          const hasRe2Wasm = Object.values(bundle).some(
            (file) => file.type === 'chunk' && file.moduleIds.includes(RE2_LOADER_ID),
          );
          if (hasRe2Wasm) sections.add(section(re2WasmLicence()));
        },
      },
    },
    text() {
      const sorted = [...sections].sort();
      const own = `# Licences\n\n${readFileSync('LICENSE', 'utf8').trim()}\n\nSluice includes the following software.`;
      return `${[own, ...sorted].join('\n\n')}\n`;
    },
  };
}
