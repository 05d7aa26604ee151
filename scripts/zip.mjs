import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies } from './setup/dependencies.mjs';
import { npmRun, ROOT } from './setup/run.mjs';

/** A zip holds local time, so a local date gives the same bytes in every time zone. */
const FIXED_DATE = new Date(2000, 0, 1, 12);
const UNIX = 3;

function filesBelow(directory, isIgnored = () => false, prefix = '') {
  return readdirSync(join(directory, prefix), { withFileTypes: true })
    .filter(({ name }) => !isIgnored(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesBelow(directory, isIgnored, `${prefix}${entry.name}/`) : prefix + entry.name,
    );
}

/** In a checkout, only what git tracks, so that no stray local file is published. */
function sourceFiles() {
  if (existsSync(join(ROOT, '.git'))) {
    return execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' })
      .split('\0')
      .filter(Boolean);
  }
  const ignored = readFileSync(join(ROOT, '.gitignore'), 'utf8').split(/\s+/).filter(Boolean);
  return filesBelow(ROOT, (name) =>
    ignored.some((entry) => (entry.startsWith('*') ? name.endsWith(entry.slice(1)) : name === entry)),
  );
}

/** The bytes depend on the files' names and contents alone: not on their order, dates or modes on disk. */
async function writeZip(kind, directory, files) {
  const { zipSync } = await import('fflate');
  const entries = files.toSorted().map((file) => {
    const content = readFileSync(join(directory, file));
    const mode = content.toString('latin1', 0, 2) === '#!' ? 0o100755 : 0o100644;
    return [file, [content, { os: UNIX, attrs: mode * 0x10000 }]];
  });
  const zip = zipSync(Object.fromEntries(entries), { level: 9, mtime: FIXED_DATE });
  const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const path = `.output/${name}-${version}-${kind}.zip`;
  writeFileSync(join(ROOT, path), zip);
  console.log(`${createHash('sha256').update(zip).digest('hex')}  ${path}`);
}

try {
  await ensureDependencies();
  for (const browser of ['chrome', 'firefox']) {
    await npmRun(`build:${browser}`);
    const directory = join(ROOT, '.output', `${browser}-mv3`);
    await writeZip(browser, directory, filesBelow(directory));
  }
  await writeZip('sources', ROOT, sourceFiles());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
