import { cpus } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { TextIndex } from '../../src/engine/conversation/text-index';
import type { Context, Engine } from '../../src/engine/engine-api';
import { loadEngine } from '../../src/library/load-engine';
import { readCorpus } from '../eval/corpus';
import { PEERS } from '../eval/peers';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { contextWith, longUrl, ordinaryUrls, prose, tokenRules } from './engine-inputs';
import { type Job, leastTimes } from './least-times';

const CONVERSATION_LENGTH = 20_000;

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

function inspecting(engine: Engine, urls: readonly string[], context: Context): Job {
  return () => {
    for (const url of urls) engine.inspect({ url, channel: 'link' }, context);
  };
}

function percentile99(engine: Engine, urls: readonly string[], context: Context): number {
  const times = urls.map((url) => {
    const start = performance.now();
    engine.inspect({ url, channel: 'link' }, context);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[Math.floor(times.length * 0.99)] as number;
}

/** The heap after a collection, with buffers and WebAssembly's memory. */
function usedMemory(): number {
  // Buffers are given back one collection after their owners.
  collectGarbage();
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;

export async function benchEngine(corpusFiles: readonly string[] = []): Promise<void> {
  const random = seeded(1);
  const urls =
    corpusFiles.length > 0 ? readCorpus(corpusFiles).map(({ url }) => url) : ordinaryUrls(random, 4000);

  const memoryBefore = usedMemory();
  const engine = await loadEngine();
  // The start of a JWT in a long text starts RE2.
  engine.inspect({ url: `https://example.net/?d=eyJ${'.'.repeat(1000)}`, channel: 'link' });
  const memoryAtStart = usedMemory() - memoryBefore;

  const context = contextWith(engine, prose(random, CONVERSATION_LENGTH));
  const base = inspecting(engine, urls, context);
  const peerJobs = PEERS.map((peer) => async () => {
    for (const url of urls) await peer.flags(url);
  });
  const [own = 0, bare = 0, ...peers] = await leastTimes([base, inspecting(engine, urls, {}), ...peerJobs]);
  const perUrl = (time: number): string => `${((time * 1000) / urls.length).toFixed(1)} µs`;
  console.log(
    `${urls.length} URLs, ${engine.rules.length} rules, Node ${process.version}, ${cpus()[0]?.model}`,
  );
  printTable(
    ['Per URL', 'time', 'Sluice is as fast by', 'with no conversation', 'target'],
    [
      [`Sluice, with ${CONVERSATION_LENGTH} characters of conversation`, perUrl(own), '', perUrl(bare)],
      ...PEERS.map(({ name }, index) => {
        const time = peers[index] as number;
        const ratios = [own, bare].map((ours) => `${(time / ours).toFixed(2)}×`);
        return [name, perUrl(time), ...ratios, name === 'secretlint' ? 'at least 5×' : 'none'];
      }),
    ],
  );

  const content = tokenRules(random, engine.rules.length * 9);
  const manyRules = await loadEngine({ ruleFiles: [{ name: 'bench.json', content }] });
  // Ten short inputs for each long one, or the processor would learn the short ones by heart.
  const longUrls = (length: number): Job =>
    inspecting(
      engine,
      Array.from({ length: 300_000 / length }, () => longUrl(random, length)),
      context,
    );
  const bodies = (length: number): Job => {
    const texts = Array.from({ length: 1_000_000 / length }, () => prose(random, length));
    return () =>
      texts.map((data) =>
        engine.inspect({ url: 'https://api.example/', channel: 'fetch', body: { data } }, context),
      );
  };
  const tenfold: [label: string, once: Job, tenTimes: Job, target: number, inputsInOnce?: number][] = [
    [
      'the conversation',
      base,
      inspecting(engine, urls, contextWith(engine, prose(random, CONVERSATION_LENGTH * 10))),
      1.5,
    ],
    ['the rules', base, inspecting(manyRules, urls, context), 1.5],
    ['the URL, from 3,000 characters', longUrls(3000), longUrls(30_000), 12, 10],
    ['the body, from 100,000 characters', bodies(100_000), bodies(1_000_000), 12, 10],
  ];
  const rows: string[][] = [];
  for (const [label, once, tenTimes, target, inputsInOnce = 1] of tenfold) {
    const [small = 0, large = 0] = await leastTimes([once, tenTimes]);
    rows.push([label, `${((large * inputsInOnce) / small).toFixed(2)}×`, `at most ${target}×`]);
  }
  printTable(['Ten times', 'costs', 'target'], rows);

  const longConversation = prose(random, 1_000_000);
  const indexingStarted = performance.now();
  const { text } = contextWith(engine, longConversation);
  const indexing = performance.now() - indexingStarted;
  printTable(
    ['Also', ''],
    [
      ['99th percentile per URL (aim: under 5 ms)', `${percentile99(engine, urls, context).toFixed(3)} ms`],
      ["The engine's memory, the heap of RE2 included", megabytes(memoryAtStart)],
      ['Indexing a million characters of conversation', `${indexing.toFixed(0)} ms`],
      ['Size of that index', megabytes((text as TextIndex).byteLength)],
    ],
  );
}
