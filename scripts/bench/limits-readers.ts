import { Traffic } from '../../src/apps/traffic';
import type { Engine } from '../../src/engine/engine-api';
import type { Evidence } from '../../src/engine/evidence';
import { loadEngine } from '../../src/library/load-engine';
import { Conversation } from '../../src/policy/conversation/conversation';
import { FORMAT } from '../../src/policy/conversation/conversation-event';
import { Seen } from '../../src/policy/conversation/seen';
import { messageOf } from '../../src/policy/explain-issues';
import { MAX_PASTED_LENGTH } from '../../src/policy/pasted/pasted-text';
import { plausibleParts } from '../../src/policy/pasted/readings';
import { seeded } from '../eval/random';
import { printTable } from '../eval/table';
import { prose } from './engine-inputs';
import {
  CALLS,
  type Inputs,
  PASTED,
  STREAMS,
  type Stream,
  streamedAnswer,
  streamedTurn,
} from './limits-readers-inputs';

const SIZE = 500_000;
const ROUNDS = 3;

/** Reads an input, and returns the refusal if there is one. */
type Read<Input> = (input: Input) => string | undefined;

function refusalIn({ error, findings }: Pick<Evidence, 'error' | 'findings'>): string | undefined {
  const refusal = findings.find(({ kind, rule }) => kind === 'limit' || rule === 'tool.unparseable-command');
  return error ?? (refusal?.kind === 'limit' ? refusal.reason : refusal?.excerpt);
}

function readPasted(text: string): string | undefined {
  try {
    plausibleParts(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** As the content script reads it, and as the background then records its events. */
function readStream(engine: Engine, { reader, parts }: Stream): string | undefined {
  const [conversation, seen] = [new Conversation(engine), new Seen()];
  let refusal: string | undefined;
  const traffic = new Traffic(reader, {
    emit(event) {
      if (event.type === 'coverage' && event.part === FORMAT) refusal = 'reported as not understood';
      seen.record(event, conversation.provenance);
      conversation.record(event);
    },
    declared: () => undefined,
    shownThread: () => 't',
    unknownStream: () => undefined,
  });
  for (const part of parts) traffic.read(part);
  return refusal;
}

function cpuTime(job: () => unknown): number {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  job();
  const { user, system } = process.cpuUsage(usage);
  // The clock also counts other programs, and processor time also counts the compiler's threads.
  return Math.min(performance.now() - start, (user + system) / 1000);
}

function printRatios<Input>(
  title: string,
  size: number,
  plain: Input,
  inputs: Inputs<Input>,
  read: Read<Input>,
): void {
  const least = (input: Input): number =>
    Math.min(...Array.from({ length: ROUNDS }, () => cpuTime(() => read(input))));
  const base = least(plain);
  const rows = Object.entries(inputs).map(([name, make]) => {
    const input = make(size);
    const refusal = read(input) ?? '';
    return [name, `${(least(input) / base).toFixed(2)}×`, refusal];
  });
  const heading = `${title} of ${size.toLocaleString('en-US')} characters (prose: ${base.toFixed(0)} ms)`;
  printTable([heading, 'times prose', 'refusal'], rows);
}

/** What the slowest inputs of each reader cost beside prose of the same size. */
export async function benchReaderLimits(): Promise<void> {
  const engine = await loadEngine();
  const text = prose(seeded(1), SIZE);
  const context = { text: engine.createPrivateText() };
  context.text.add(prose(seeded(2), 20_000), 'notes.md');
  const pastedSize = MAX_PASTED_LENGTH * 0.9;

  printRatios('A tool call', SIZE, { tool: 'send', args: { text } }, CALLS, (call) =>
    refusalIn(engine.inspectTool(call, context)),
  );
  const streams = { ...STREAMS, 'prose, all of it an answer': () => streamedAnswer(text) };
  printRatios('A stream', SIZE, streamedTurn(text), streams, (stream) => readStream(engine, stream));
  printRatios('Pasted text, up to its rendering,', pastedSize, text.slice(0, pastedSize), PASTED, readPasted);
}
