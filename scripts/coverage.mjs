import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { ensureDependencies } from './setup/dependencies.mjs';
import { ROOT, run } from './setup/run.mjs';

const REPORT = join(ROOT, '.output', 'coverage');
const SUMMARY = join(REPORT, 'coverage-summary.json');

const SCOPE = `This counts the unit project alone. The command and browser projects run built bundles in other
processes, so code that only they test, such as the pages and the page scripts, shows as not covered.`;

function printLayers() {
  const { total: _total, ...files } = JSON.parse(readFileSync(SUMMARY, 'utf8'));
  const layers = new Map();
  for (const [file, { lines }] of Object.entries(files)) {
    const folders = relative(ROOT, file).split(sep).slice(0, -1);
    const layer = folders.slice(0, folders[0] === 'src' ? 2 : 1).join('/');
    const { covered = 0, total = 0 } = layers.get(layer) ?? {};
    layers.set(layer, { covered: covered + lines.covered, total: total + lines.total });
  }
  for (const [layer, { covered, total }] of layers) {
    const share = ((100 * covered) / total).toFixed(1);
    if (total > 0) console.log(`${layer.padEnd(16)}${share.padStart(5)}% of ${total} lines`);
  }
}

try {
  await ensureDependencies();
  rmSync(SUMMARY, { force: true });
  // Counting slows the tests that push the engine to its limits.
  const flags = ['--project=unit', '--coverage', '--testTimeout=180000', ...process.argv.slice(2)];
  process.exitCode = (await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...flags])).code;
  if (existsSync(SUMMARY)) {
    printLayers();
    console.log(`\n${SCOPE}\n\nLine by line: ${join(REPORT, 'index.html')}`);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
