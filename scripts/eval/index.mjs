import { importBundled } from '../setup/import-bundled.mjs';

const { evaluate } = await importBundled('scripts/eval/evaluate.ts');
try {
  process.exitCode = (await evaluate(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  console.error(`eval: ${error.message}`);
  process.exitCode = 2;
}
