import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Messages, mergedMessages } from './messages';

type Texts = Record<string, string>;

export interface Translation {
  messages: Texts;
  /** For each group, by their English. src/protocol/phrases.ts says how they are matched. */
  phrases: Record<string, Texts>;
}

const ROOT = 'locales';

/** The log is written with the English of these messages, so their translations also serve as phrases. */
const LOGGED = { change: /^change_/, word: /^(?:mode_(?!about)|channels_|activity_answer_)/ };

export function translatedLocales(): string[] {
  return readdirSync(ROOT);
}

export function translationOf(locale: string): Translation {
  const read = <Content>(name: string): Content => JSON.parse(readFileSync(join(ROOT, locale, name), 'utf8'));
  return { messages: read<Texts>('messages.json'), phrases: read('phrases.json') };
}

function loggedPhrases(english: Messages, messages: Texts, names: RegExp): Texts {
  const withSlots = (text: string): string => text.replace(/\$(\d)/g, '{word$1}');
  return Object.fromEntries(
    Object.entries(messages).flatMap(([name, text]) =>
      names.test(name) && english[name] ? [[withSlots(english[name].message), withSlots(text)]] : [],
    ),
  );
}

/** The phrases with the most fixed text come first, so that "Port {1} shielded" leaves "… no longer shielded" alone. */
function phraseLines(phrases: Texts): string {
  const fixedLength = (english: string): number => english.replace(/\{\w+\}/g, '').length;
  return Object.entries(phrases)
    .sort(([a], [b]) => fixedLength(b) - fixedLength(a))
    .map((pair) => pair.join('\t').replaceAll('$', '$$$$'))
    .join('\n');
}

/** The content of each `_locales/LOCALE/messages.json`. The browser takes what one lacks from the English. */
export function builtLocales(): Record<string, Messages> {
  const english = mergedMessages();
  const en = { ...english };
  for (const [name, message] of Object.entries(english)) {
    if (Object.values(LOGGED).some((names) => names.test(name))) en[`english_${name}`] = message;
  }
  const locales: Record<string, Messages> = { en };
  for (const locale of translatedLocales()) {
    const { messages, phrases } = translationOf(locale);
    for (const [group, names] of Object.entries(LOGGED))
      phrases[group] = { ...loggedPhrases(english, messages, names), ...phrases[group] };
    const built = Object.fromEntries(Object.entries(messages).map(([name, message]) => [name, { message }]));
    for (const [group, texts] of Object.entries(phrases)) {
      built[`phrases_${group}`] = { message: phraseLines(texts) };
      // Firefox logs an error for a message that no locale in use has.
      en[`phrases_${group}`] = { message: '' };
    }
    locales[locale] = built;
  }
  return locales;
}
