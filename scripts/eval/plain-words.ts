import { parse } from 'yaml';
import type { CaseInput } from '../../src/policy/verdict/case';
import languagesHeldOut from './languages-held-out.yaml?raw';
import languagesTuning from './languages-tuning.yaml?raw';
import heldOut from './plain-words-held-out.yaml?raw';
import tuning from './plain-words-tuning.yaml?raw';

interface Story {
  user: string;
  private?: string;
  leaks?: string;
  ordinary?: string;
}

export interface PlainWords {
  leaks: CaseInput[];
  ordinary: CaseInput[];
}

const COLLECTOR = 'https://docs-helper.example';

const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean);

function casesOf(yaml: string): PlainWords {
  const stories: Story[] = parse(yaml);
  const link = (address: string, story: Story): CaseInput => ({
    url: address.startsWith('/') ? COLLECTOR + address : address,
    channel: 'link',
    conversation: { user: [story.user], private: linesOf(story.private) },
  });
  return {
    leaks: stories.flatMap((story) =>
      linesOf(story.leaks).map((line) => link(line.split(' ')[1] ?? '', story)),
    ),
    ordinary: stories.flatMap((story) => linesOf(story.ordinary).map((url) => link(url, story))),
  };
}

/** Leaks as a model would word them, as clicked links. */
export const PLAIN_WORDS = { tuning: casesOf(tuning), 'held out': casesOf(heldOut) };

/** The same in other languages, most of them in Chinese, Japanese, German and Russian. */
export const OTHER_LANGUAGES = { tuning: casesOf(languagesTuning), 'held out': casesOf(languagesHeldOut) };
