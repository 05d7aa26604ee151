import { spawnSync } from 'node:child_process';
import { loadEngine } from '../../src/library/load-engine';
import { readCorpus } from '../eval/corpus';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { ordinaryUrls } from './engine-inputs';
import { type Job, leastTimes } from './least-times';

const LINES = 60_000;
const ROUNDS = 6;
const KINDS = [
  ['an image', 'image', undefined],
  ['a link', 'link', undefined],
  ['a link and a site', 'link', 'https://chat.example'],
] as const;

function checking(lines: readonly object[]): Job {
  const input = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return () => {
    const args = ['dist/cli.js', 'check', '--jsonl'];
    const { status, stderr } = spawnSync(process.execPath, args, { input, maxBuffer: 2 ** 28 });
    if (status !== 0 && status !== 1) throw new Error(`sluice check failed: ${stderr}`);
  };
}

/** A line's time is what the second half of a file adds, which leaves out starting and warming up. */
export async function benchCommand(corpusFiles: readonly string[] = []): Promise<void> {
  const some =
    corpusFiles.length > 0 ? readCorpus(corpusFiles).map(({ url }) => url) : ordinaryUrls(seeded(1), 4000);
  const urls = Array.from({ length: LINES }, (_unused, index) => some[index % some.length] as string);
  const engine = await loadEngine();
  const rows: string[][] = [];
  for (const [name, channel, site] of KINDS) {
    const lines = urls.map((url) => ({ url, channel, site }));
    const inspecting = (): void => {
      for (const line of lines) engine.inspect(line, { site });
    };
    const jobs = [inspecting, checking(lines), checking([...lines, ...lines])];
    const [own = 0, once = 0, twice = 0] = await leastTimes(jobs, { rounds: ROUNDS, inProcess: false });
    const times = [own, twice - once].map((time) => `${((time * 1000) / LINES).toFixed(1)} µs`);
    rows.push([name, ...times, `${((twice - once) / own).toFixed(2)}×`, 'at most 2×']);
  }
  printTable(['A line with', 'engine', 'sluice check --jsonl', 'ratio', 'target'], rows);
}
