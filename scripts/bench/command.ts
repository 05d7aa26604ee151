import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { loadEngine } from '../../src/library/load-engine';
import { readCorpus } from '../eval/corpus';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { ordinaryUrls } from './engine-inputs';
import { type Job, leastTimes } from './least-times';

const LINES = 12_000;
const ROUNDS = 60;
const LINE_FEED = 0x0a;
const KINDS = [
  ['an image', 'image', undefined],
  ['a link', 'link', undefined],
  ['a link and a site', 'link', 'https://chat.example'],
] as const;

/** Sends the lines to a running command, and ends when it has answered the last. */
function checking(command: ChildProcessWithoutNullStreams, lines: readonly object[]): Job {
  const input = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  let answered = 0;
  let round = { resolve: (): void => undefined, reject: (_error: Error): void => undefined };
  command.on('exit', (code) => round.reject(new Error(`sluice check ended with status ${code}`)));
  command.stdout.on('data', (chunk: Buffer) => {
    for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, at + 1))
      if (++answered % lines.length === 0) round.resolve();
  });
  return () =>
    new Promise<void>((resolve, reject) => {
      round = { resolve, reject };
      command.stdin.write(input);
    });
}

/** The command keeps running between rounds, which leaves out starting and warming up. */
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
    const command = spawn(process.execPath, ['dist/cli.js', 'check', '--jsonl']);
    const jobs = [inspecting, checking(command, lines)];
    const [own = 0, whole = 0] = await leastTimes(jobs, { rounds: ROUNDS, inProcess: false }).finally(() =>
      command.stdin.end(),
    );
    const times = [own, whole].map((time) => `${((time * 1000) / LINES).toFixed(1)} µs`);
    rows.push([name, ...times, `${(whole / own).toFixed(2)}×`]);
  }
  printTable(['A line with', 'engine', 'sluice check --jsonl', 'ratio'], rows);
}
