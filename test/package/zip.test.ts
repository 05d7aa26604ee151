import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { version } from '../../package.json';
import { freshCheckout, run, scratchDirectory } from './scratch';

const scratch = scratchDirectory();
const checkout = join(scratch, 'checkout');
const unzip = (kind) => unzipSync(readFileSync(join(checkout, `.output/sluice-${version}-${kind}.zip`)));
const hashLines = (output) => output.split('\n').filter((line) => line.endsWith('.zip'));
let builtByInstall: boolean;
let hashes: string[];

beforeAll(async () => {
  await freshCheckout(checkout);
  writeFileSync(join(checkout, 'untracked.txt'), 'not for publishing');
  await run(checkout, 'npm', ['ci', '--no-audit', '--no-fund']);
  builtByInstall = existsSync(join(checkout, 'dist')) || existsSync(join(checkout, '.output'));
  hashes = hashLines(await run(checkout, 'npm', ['run', 'zip']));
});

test('npm ci alone builds nothing', () => {
  expect(builtByInstall).toBe(false);
});

test.each(['chrome', 'firefox'])('the %s zip has its manifest at the top, and the licences', (browser) => {
  const files = unzip(browser);
  const text = (name) => new TextDecoder().decode(files[name]);
  expect(JSON.parse(text('manifest.json'))).toMatchObject({ manifest_version: 3, version });
  for (const library of ['preact', browser === 'firefox' ? 're2js' : 're2-wasm', 'unbash'])
    expect(text('THIRD-PARTY-NOTICES.md')).toContain(`## ${library}`);
});

test('the source zip rebuilds all three zips to the same bytes, elsewhere and in another time zone', async () => {
  const rebuilt = join(scratch, 'another', 'place');
  const sources = unzip('sources');
  expect(Object.keys(sources)).not.toContain('untracked.txt');
  for (const [name, content] of Object.entries(sources)) {
    mkdirSync(dirname(join(rebuilt, name)), { recursive: true });
    writeFileSync(join(rebuilt, name), content);
  }
  expect(hashes).toHaveLength(3);
  expect(hashLines(await run(rebuilt, 'npm', ['run', 'zip'], { TZ: 'Pacific/Auckland' }))).toEqual(hashes);
});
