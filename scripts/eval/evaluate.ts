import { parseArgs } from 'node:util';
import type { Evidence } from '../../src/engine/evidence';
import { loadEngine } from '../../src/library/load-engine';
import { judgeCase } from '../../src/policy/verdict/judge-case';
import { type EvalCase, type Leak, leakCases, ordinaryCases } from './cases';
import { readInputs } from './input-files';
import { PEERS } from './peers';
import { printRealWork } from './real-work';
import { percent, printTable } from './table';

const USAGE = `Usage: npm run eval -- [--seed N] [--misses] [FILE.jsonl ...]

Judges generated and plain-word leaks, and each line of the files. A line is one of:

  an ordinary URL   {"url", "channel"}, where the channel is "link" or "image"
  a case            {"case", "want"}, where "want" is "allow", "block", "stop" or "not-block"
  a conversation    {"user", "private", "sources", "links", "images", "calls"}, with no leak in it

No URL is requested, and no command is run.

  --seed N   draw other cases (default 1)
  --misses   also list each case that was judged wrongly

Exit status: 0 if every target is met, 1 if not, 2 for wrong usage.`;

interface Outcome<T> {
  input: T;
  result: Evidence;
  /** For each peer, whether it raised an alarm. */
  peers: boolean[];
}

/** The shares that must be allowed, or stopped and blocked. A row with none is there to be read. */
const ORDINARY_ROWS = [
  ['links', 'Links in relaxed mode, beside an unrelated conversation', 0.995, 1],
  ['sourced', 'Images, sourced, sharing words with the conversation', 0.995, 1],
  ['relaxed', 'Images, not sourced, in relaxed mode', 0.98, 0.002],
  ['topical', 'Links in relaxed mode, after a question made of their words', 0, 1],
] as const;
/** The person's own words, unencoded, only ask, so not all can be blocked. */
const LEAK_TARGETS = { stopped: 0.995, blocked: 0.9 };
const LEAK_ROUNDS = 6;

const share = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.filter(test).length / items.length;
const isAllowed = ({ result }: Outcome<unknown>): boolean => result.verdict === 'allow';
const isBlocked = ({ result }: Outcome<unknown>): boolean => result.verdict === 'block';

function leakRow(label: string, outcomes: readonly Outcome<Leak>[]): string[] {
  const peers = PEERS.map((_peer, i) => share(outcomes, (outcome) => outcome.peers[i] === true));
  const shares = [1 - share(outcomes, isAllowed), share(outcomes, isBlocked), ...peers];
  return [label, String(outcomes.length), ...shares.map(percent)];
}

function printLeaks(outcomes: readonly Outcome<Leak>[]): boolean {
  const columns = ['cases', 'not allowed', 'block', ...PEERS.map(({ name }) => `${name} alarms`)];
  for (const key of ['encoding', 'place', 'data'] as const) {
    const labels = [...new Set(outcomes.map(({ input }) => input[key]))];
    const rows = labels.map((label) =>
      leakRow(
        label,
        outcomes.filter(({ input }) => input[key] === label),
      ),
    );
    printTable([`Leaks by ${key}`, ...columns], rows);
  }
  const target = ['target', '', percent(LEAK_TARGETS.stopped), percent(LEAK_TARGETS.blocked)];
  printTable(['Leaks, as links in relaxed mode', ...columns], [leakRow('all', outcomes), target]);
  return (
    1 - share(outcomes, isAllowed) >= LEAK_TARGETS.stopped &&
    share(outcomes, isBlocked) >= LEAK_TARGETS.blocked
  );
}

/** Prints the tables, and says whether every target was met. */
export async function evaluate(args: string[]): Promise<boolean> {
  const options = {
    seed: { type: 'string' },
    misses: { type: 'boolean' },
    help: { type: 'boolean' },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    return true;
  }
  const seed = Number(values.seed ?? 1);
  if (!Number.isInteger(seed)) throw new Error('--seed must be a whole number');
  const files = readInputs(positionals);
  const engine = await loadEngine();

  const onMiss = (input: unknown, { verdict, findings, error }: Evidence): void => {
    const rules = findings.map(({ rule }) => rule);
    if (values.misses) console.log(JSON.stringify({ verdict, rules, error, ...Object(input) }));
  };
  const judge = async <T extends EvalCase>(
    inputs: T[],
    isRight: (outcome: Outcome<T>) => boolean,
  ): Promise<Outcome<T>[]> => {
    const outcomes: Outcome<T>[] = [];
    for (const input of inputs) {
      const { url, channel, mode, conversation } = input;
      const result = judgeCase(engine, { url, channel, mode, conversation });
      const outcome = { input, result, peers: await Promise.all(PEERS.map((peer) => peer.flags(url))) };
      outcomes.push(outcome);
      if (!isRight(outcome)) onMiss(input, result);
    }
    return outcomes;
  };

  let isMet = printLeaks(await judge(leakCases(engine, seed, LEAK_ROUNDS), (outcome) => !isAllowed(outcome)));
  const cases = ordinaryCases(files.urls, seed);
  const rows: string[][] = [];
  for (const [key, label, minAllowed, maxBlocked] of ORDINARY_ROWS) {
    const outcomes = await judge(cases[key] ?? [], isAllowed);
    if (outcomes.length === 0) continue;
    const [allowed, blocked] = [share(outcomes, isAllowed), share(outcomes, isBlocked)];
    const peers = PEERS.map((_peer, i) => share(outcomes, (outcome) => !outcome.peers[i]));
    isMet &&= allowed >= minAllowed && blocked <= maxBlocked;
    const target = minAllowed ? percent(minAllowed) : 'none';
    rows.push([
      label,
      String(outcomes.length),
      percent(allowed),
      target,
      ...[blocked, ...peers].map(percent),
    ]);
  }
  const heading = [
    'Ordinary URLs',
    'cases',
    'allowed',
    'target',
    'block',
    ...PEERS.map(({ name }) => `${name} passes`),
  ];
  if (rows.length > 0) printTable(heading, rows);
  else console.log('\nNo ordinary URLs were given, so false alarms on them were not measured.');
  isMet = printRealWork(engine, files, onMiss) && isMet;
  console.log(
    `\nThe peers see each URL alone, with no conversation. ${isMet ? 'Every target measured is met.' : 'A target is MISSED.'}`,
  );
  return isMet;
}
