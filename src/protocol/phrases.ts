import browser from 'webextension-polyfill';
import { type Finding, type FindingKind, SPLIT_NOTE } from '../engine/evidence';

/*
 * The engine, the gate and the log write English, since programs read it and it outlasts a change of language. It is
 * translated only for the screen, by looking the whole text up in locales/LANGUAGE/phrases.json. What is not there
 * shows as it is.
 */

export const PHRASE_GROUPS = [
  'reason',
  'origin',
  'place',
  'decoding',
  'excerpt',
  'status',
  'change',
  'word',
] as const;
export type PhraseGroup = (typeof PHRASE_GROUPS)[number];

/** `{1}` is copied. `{place}` or `{place2}` is translated in turn, as a phrase of that group. */
export const SLOT = /\{([a-z]+\d?|\d)\}/;
/** A page can choose part of a text, and matching several slots takes more than linear time. */
const MAX_LENGTH = 1000;
/** Only these have reasons with slots. A person's own "text from our wiki" is of another kind, and stays as written. */
const COMPOSED_KINDS: readonly FindingKind[] = ['conversation', 'tool', 'limit'];

interface Phrases {
  fixed: Map<string, string>;
  templates: { pattern: RegExp; translation: string }[];
}

const loaded = new Map<PhraseGroup, Phrases>();

function patternOf(english: string): RegExp {
  const parts = english
    .split(SLOT)
    .map((part, at) => (at % 2 ? `(?<_${part}>.+?)` : part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')));
  return new RegExp(`^${parts.join('')}$`, 's');
}

/** The build makes one message of a group, with a line for each phrase, and the most specific first. */
function phrasesOf(group: PhraseGroup): Phrases {
  const known = loaded.get(group);
  if (known) return known;
  const phrases: Phrases = { fixed: new Map(), templates: [] };
  for (const line of browser.i18n.getMessage(`phrases_${group}`).split('\n')) {
    const [english = '', translation] = line.split('\t');
    if (!translation) continue;
    if (SLOT.test(english)) phrases.templates.push({ pattern: patternOf(english), translation });
    else phrases.fixed.set(english, translation);
  }
  loaded.set(group, phrases);
  return phrases;
}

/** `english` in the browser's language. */
export function translated(group: PhraseGroup, english: string): string {
  const { fixed, templates } = phrasesOf(group);
  if (fixed.has(english) || english.length > MAX_LENGTH) return fixed.get(english) ?? english;
  for (const { pattern, translation } of templates) {
    const values = pattern.exec(english)?.groups;
    if (!values) continue;
    return translation.replace(new RegExp(SLOT, 'g'), (_, slot: string) => {
      const inner = PHRASE_GROUPS.find((name) => slot.startsWith(name));
      const value = values[`_${slot}`] ?? '';
      return inner ? translated(inner, value) : value;
    });
  }
  return english;
}

/** A finding's or a rule's reason in the browser's language. */
export function reasonText({ reason, kind }: Pick<Finding, 'reason'> & { kind?: FindingKind }): string {
  const isComposed = !kind || COMPOSED_KINDS.includes(kind) || reason.endsWith(SPLIT_NOTE);
  return isComposed ? translated('reason', reason) : (phrasesOf('reason').fixed.get(reason) ?? reason);
}

/** The error, or else the strongest finding's reason, in the browser's language. */
export function causeText({
  error,
  findings = [],
}: {
  error?: string;
  findings?: readonly Finding[];
}): string | undefined {
  return error === undefined ? findings[0] && reasonText(findings[0]) : translated('status', error);
}
