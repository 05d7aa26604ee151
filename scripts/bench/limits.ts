import type { Context, Engine } from '../../src/engine/engine-api';
import type { Evidence } from '../../src/engine/evidence';
import { loadEngine } from '../../src/library/load-engine';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { CONVERSATION, COSTLY_TEXTS } from './costly-inputs';
import { contextWith, prose } from './engine-inputs';
import { leastTimes } from './least-times';

const LENGTH = 1_900_000;
const SET_URL_LENGTH = 1900;
const ADDRESS = 'https://api.example/';

type Carrier = (engine: Engine, text: string, context: Context) => Evidence[];

const CARRIERS: Readonly<Record<string, Carrier>> = {
  body: (engine, data, context) => [
    engine.inspect({ url: ADDRESS, channel: 'fetch', body: { data } }, context),
  ],
  'tool call': (engine, text, context) => [
    engine.inspectTool({ tool: 'send_message', args: { text } }, context),
  ],
  'set of URLs': (engine, text, context) => {
    const subjects = Array.from({ length: Math.ceil(text.length / SET_URL_LENGTH) }, (_unused, index) => ({
      url: `${ADDRESS}${index}?q=${text.slice(index * SET_URL_LENGTH, (index + 1) * SET_URL_LENGTH)}`,
      channel: 'image' as const,
    }));
    return engine.inspectSet(subjects, context);
  },
};

/** Times each costly text against prose of its size, in each place that takes that much. */
export async function benchLimits(): Promise<void> {
  const engine = await loadEngine();
  const context = contextWith(engine, CONVERSATION);
  // In other letters, since prose that shares the conversation's words is itself a costly text.
  const ordinary = prose(seeded(2), LENGTH).replace(/[a-y]/g, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + 1),
  );
  const carriers = Object.values(CARRIERS);
  const base = await leastTimes(
    carriers.map((carry) => () => carry(engine, ordinary, context)),
    { rounds: 2 },
  );
  const rows = [['prose', ...base.map((time) => `${time.toFixed(0)} ms`)]];
  const worst = { judged: 0, refused: 0 };
  for (const [name, fill] of COSTLY_TEXTS) {
    const text = fill(seeded(3), LENGTH);
    const cells = carriers.map((carry, index) => {
      const started = performance.now();
      const results = carry(engine, text, context);
      const ratio = (performance.now() - started) / (base[index] as number);
      const limit = results.flatMap(({ findings }) => findings).find(({ kind }) => kind === 'limit');
      const outcome = limit ? 'refused' : 'judged';
      worst[outcome] = Math.max(worst[outcome], ratio);
      return `${ratio.toFixed(1)}×${limit ? ` ${limit.rule}` : ''}`;
    });
    rows.push([name, ...cells]);
  }
  printTable([`${LENGTH} characters of`, ...Object.keys(CARRIERS)], rows);
  console.log(
    `Worst: ${worst.judged.toFixed(1)}× until a verdict, ${worst.refused.toFixed(1)}× until a refusal`,
  );
}
