import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { run } from './setup/run.mjs';

function wholeNumber(text) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function count(text) {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('It must be more than 0.');
  return Number(text);
}

const settings = new Command('npm run fuzz --')
  .description(
    'Tries generated input on the decoders, the shell walker and the stream readers. None of it is run or requested.',
  )
  .addOption(new Option('--seconds <n>', 'how long to go on, in all').argParser(count).default(60))
  .addOption(
    new Option('--runs <n>', 'how many inputs to try on each property').argParser(count).conflicts('seconds'),
  )
  .option('--seed <n>', '(default: a new one)', wholeNumber)
  .option('--only <text>', 'only the properties with this in their name, such as "shell"')
  .option('--path <path>', 'go straight to the input that a failure printed')
  .parse()
  .opts();
settings.seed ??= randomInt(1e9);

console.log(`Seed ${settings.seed}`);
const vitest = [
  'node_modules/vitest/vitest.mjs',
  'run',
  '--project=unit',
  '--reporter=verbose',
  'test/unit/fuzz.test.ts',
];
const { code } = await run(process.execPath, vitest, { env: { SLUICE_FUZZ: JSON.stringify(settings) } });
process.exitCode = code;
