import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';
import { RE2_LOADER_ID } from './re2-plugin';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.md';
const LIST_FILE = 'licences.json';

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/;

interface Licence {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

function licenceIn(folder: string): Licence {
  const read = (file: string): string => readFileSync(`${folder}/${file}`, 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return { name, version, identifier: license, text: file && read(file) };
}

/** The build turns re2-wasm into a virtual module, which Vite does not trace to a package. */
function re2WasmLicence(): Licence {
  const licence = licenceIn('node_modules/re2-wasm');
  return {
    ...licence,
    text: `${licence.text}\n\n${readFileSync('scripts/build/re2-notice.txt', 'utf8').trim()}`,
  };
}

/** The licences of what a package holds from others: PDF.js with its decoders, and Adobe's character maps. */
function enclosedLicences(name: string): string[] {
  const folder = { unpdf: 'unpdf/dist/licenses', 'pdfjs-dist': 'pdfjs-dist/cmaps' }[name];
  return (folder ? readdirSync(`node_modules/${folder}`) : [])
    .filter((file) => file.startsWith('LICENSE'))
    .sort()
    .map(
      (file) => `### ${folder}/${file}\n\n${readFileSync(`node_modules/${folder}/${file}`, 'utf8').trim()}`,
    );
}

function section({ name, version, identifier, text }: Licence): string {
  const heading = `## ${name} ${version}${identifier ? ` (${identifier})` : ''}`;
  const data =
    name === 'tldts' && 'It holds the Public Suffix List (publicsuffix.org), which is under the MPL 2.0.';
  return [heading, text, data, ...enclosedLicences(name)].filter(Boolean).join('\n\n');
}

/** Gathers the licences of bundled packages over several Vite builds, as an extension takes, into one text. */
export function gatherNotices(): { plugin: Plugin; workerPlugin: Plugin; text: () => string } {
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
    workerPlugin: {
      name: 'sluice:worker-notices',
      // Vite lists no licences for a worker's bundle.
      renderChunk(_code, { moduleIds }) {
        const folders = moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id) ?? []);
        for (const folder of new Set(folders)) sections.add(section(licenceIn(folder)));
      },
    },
    text() {
      const sorted = [...sections].sort();
      const own = `# Licences\n\n${readFileSync('LICENSE', 'utf8').trim()}\n\nSluice includes the following software.`;
      return `${[own, ...sorted].join('\n\n')}\n`;
    },
  };
}
