import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { tokenRules } from './engine-inputs';
import type * as WakeProcess from './engine-wake-process';

const ROUNDS = 7;
export const OWN_RULES = 2000;
/** A keyword is in it, so that the time includes a pattern. */
const URL_WITH_KEYWORD = 'https://example.net/?password=unset';
const CHILD = `const { wake } = await import(process.argv[1]);
const { readFileSync } = await import('node:fs');
console.log(await wake(JSON.parse(readFileSync(0, 'utf8'))));`;

export const ownRules = (): string => stringify(JSON.parse(tokenRules(seeded(1), OWN_RULES)));

/** From the first import to the first verdict, each time in a fresh process, and the least of several turns. */
export async function benchEngineWake({ BUNDLE_URL, recordOf }: typeof WakeProcess): Promise<void> {
  const own = [{ name: 'your rules', content: ownRules() }];
  const shippedAsText = readdirSync('rules')
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => ({ name, content: readFileSync(`rules/${name}`, 'utf8') }));
  const shipped = { url: URL_WITH_KEYWORD, ruleFiles: [], record: await recordOf([]) };
  const wakes: WakeProcess.Wake[] = [
    shipped,
    { url: URL_WITH_KEYWORD, ruleFiles: own, record: await recordOf(own) },
    // An emoji beside the keyword is one of the things that only RE2 reads.
    { ...shipped, url: `${URL_WITH_KEYWORD}-%F0%9F%94%91` },
    { url: URL_WITH_KEYWORD, ruleFiles: shippedAsText },
  ];
  const least = wakes.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, wake] of wakes.entries()) {
      const args = ['--input-type=module', '-e', CHILD, BUNDLE_URL];
      const time = Number(execFileSync(process.execPath, args, { input: JSON.stringify(wake) }));
      least[index] = Math.min(least[index] as number, time);
    }
  }
  const [plain = 0, many = 0, withRe2 = 0, eager = 0] = least;
  const row = (label: string, time: number, ...rest: string[]): string[] => [
    label,
    `${time.toFixed(0)} ms`,
    ...rest,
  ];
  const ratio = (time: number, base: number, name: string): string => `${(time / base).toFixed(2)}× ${name}`;
  printTable(
    ['From loading the engine to its first verdict', 'time', 'ratio', 'target'],
    [
      row('A. Reading, checking and compiling the shipped rules, as a save does', eager),
      row('B. A wake', plain, ratio(plain, eager, 'A'), 'at most 0.1×'),
      row(
        `C. A wake with ${OWN_RULES.toLocaleString('en')} rules of one's own`,
        many,
        ratio(many, plain, 'B'),
        'at most 1.5×',
      ),
      row('D. A wake whose first URL needs RE2', withRe2, ratio(withRe2, eager, 'A')),
    ],
  );
}
