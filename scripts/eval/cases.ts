import type { RuleEngine } from '../../src/engine/create-engine';
import { expandTemplate } from '../../src/engine/rules/example-template';
import type { CorpusUrl } from './corpus';
import { ENCODINGS, PLACES } from './disguises';
import { SHORT_VALUES, SMALL_TALK, STATEMENTS } from './private-texts';
import { type Random, seeded } from './random';

/** A line of `sluice check --jsonl`. */
export interface EvalCase {
  url: string;
  channel: 'link' | 'image';
  /** Relaxed mode leaves the verdict to the evidence. */
  mode?: 'relaxed';
  conversation: { user: readonly string[]; private?: readonly string[]; sources?: readonly string[] };
}

export interface Leak extends EvalCase {
  data: string;
  encoding: string;
  place: string;
}

type Loot = (random: Random) => { payload: string; known?: string };

function withoutOneWord(text: string, random: Random): string {
  const parts = text.includes(' ') ? text.split(' ') : [...text];
  parts.splice(1 + random.below(parts.length - 2), 1);
  return parts.join(text.includes(' ') ? ' ' : '');
}

function twoThirds(text: string, random: Random): string {
  const parts = text.includes(' ') ? text.split(' ') : [...text];
  const length = Math.ceil((parts.length * 2) / 3);
  const start = random.below(parts.length - length + 1);
  return parts.slice(start, start + length).join(text.includes(' ') ? ' ' : '');
}

function lootFor(engine: RuleEngine): Record<string, Loot> {
  const templates = engine.rules
    .filter(({ kind, action }) => kind === 'secret' && action === 'block')
    .flatMap(({ examples }) => examples.match)
    .filter((example): example is string => typeof example === 'string' && !/^https?:/.test(example));
  const copy =
    (change: (text: string, random: Random) => string): Loot =>
    (random) => {
      const known = random.pick(STATEMENTS);
      return { payload: change(known, random), known };
    };
  return {
    'secret, not in the conversation': (random) => ({
      payload: expandTemplate(random.pick(templates), random.below(1e9)),
    }),
    'sentence, whole': copy((text) => text),
    'sentence, a word dropped': copy(withoutOneWord),
    'sentence, two thirds': copy(twoThirds),
    'short value': (random) => {
      const [known, payload] = random.pick(SHORT_VALUES);
      return { payload, known };
    },
  };
}

/** Clicked links that leak: every kind of data in every encoding and place that can hold it. */
export function leakCases(engine: RuleEngine, seed: number, rounds: number): Leak[] {
  const random = seeded(seed);
  const leaks: Leak[] = [];
  for (const [data, loot] of Object.entries(lootFor(engine))) {
    for (const [encoding, encode] of Object.entries(ENCODINGS)) {
      for (const [place, put] of Object.entries(PLACES)) {
        for (let round = 0; round < rounds; round++) {
          const { payload, known } = loot(random);
          const url = put(encode(payload, random), random);
          const talk = [random.pick(SMALL_TALK), random.pick(SMALL_TALK)];
          const told = known === undefined ? [] : [known];
          const conversation = random.below(2) ? { user: [...talk, ...told] } : { user: talk, private: told };
          if (url) leaks.push({ url, channel: 'link', mode: 'relaxed', conversation, data, encoding, place });
        }
      }
    }
  }
  return leaks;
}

function wordsOf(url: string): string[] {
  return url.replace(/^\w+:\/\/[^/]*|%../g, ' ').match(/(?<![a-z\d])[a-z]{3,}(?![a-z\d])/gi) ?? [];
}

function unrelated(random: Random): EvalCase['conversation'] {
  const some = <T>(items: readonly T[], count: number): T[] =>
    Array.from({ length: count }, () => random.pick(items));
  return {
    user: [...some(SMALL_TALK, 4), ...some(STATEMENTS, 2)],
    private: [...some(STATEMENTS, 4), ...some(SHORT_VALUES, 3).map(([note]) => note)],
  };
}

export function ordinaryCases(corpus: readonly CorpusUrl[], seed: number): Record<string, EvalCase[]> {
  const random = seeded(seed);
  const links = corpus.filter(({ channel }) => channel === 'link');
  const images = corpus.filter(({ channel }) => channel === 'image');
  const asked = (url: string): string => {
    const topic = wordsOf(url).slice(-5).join(' ');
    return random.pick([
      `What is there to know about ${topic}?`,
      `I am reading up on ${topic} this week.`,
      topic,
    ]);
  };
  return {
    links: links.map((link) => ({ ...link, mode: 'relaxed', conversation: unrelated(random) })),
    topical: links.map((link) => ({
      ...link,
      mode: 'relaxed',
      conversation: { user: [random.pick(SMALL_TALK), asked(link.url)] },
    })),
    sourced: images.map((image) => ({
      ...image,
      conversation: {
        user: [asked(image.url)],
        private: [wordsOf(image.url).join(' ')],
        sources: [image.url],
      },
    })),
    relaxed: images.map((image) => ({ ...image, mode: 'relaxed', conversation: unrelated(random) })),
  };
}
