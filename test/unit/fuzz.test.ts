import fc from 'fast-check';
import { afterAll, test } from 'vitest';
import { DECODER_PROPERTIES } from '../fuzz/decoders';
import { startReaderProperties } from '../fuzz/readers';
import { SHELL_PROPERTIES } from '../fuzz/shell';

/** From `npm run fuzz`. Without them, each property is tried briefly, on the same inputs every time. */
const { seed = 1, seconds, runs, only = '', path } = JSON.parse(process.env.SLUICE_FUZZ ?? '{}');

const readers = await startReaderProperties();
afterAll(readers.close);

const chosen = [...DECODER_PROPERTIES, ...SHELL_PROPERTIES, ...readers.properties].filter(({ name }) =>
  name.includes(only),
);
if (chosen.length === 0) throw new Error(`No property has "${only}" in its name.`);

for (const { name, quickRuns, property } of chosen) {
  test(name, seconds ? { timeout: 0 } : {}, async ({ annotate }) => {
    const isTimed = seconds && !runs && !path;
    const result = await fc.check(property, {
      seed,
      path,
      endOnFailure: !!path,
      numRuns: path ? 1 : isTimed ? Number.MAX_SAFE_INTEGER : (runs ?? quickRuns),
      interruptAfterTimeLimit: isTimed ? (seconds * 1000) / chosen.length : undefined,
    });
    if (seconds) await annotate(`${result.numRuns} inputs`);
    if (!result.failed) return;
    const replay = `npm run fuzz -- --only "${name}" --seed ${seed} --path ${result.counterexamplePath}`;
    const input = fc.stringify(result.counterexample);
    throw new Error(`Failed on ${input}\n\nTo replay: ${replay}\n`, { cause: result.errorInstance });
  });
}
