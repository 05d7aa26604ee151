/// <reference path="./pinyin.d.ts" />
import { convertToPinyin, isSupported } from 'tiny-pinyin/dist/core.js';
import { skeletonOf, wideWords, wordsOf } from './languages';
import { ADVISES, segmentsOf, WIDE_MATTER } from './personal-words';
import { FUNCTION_WORDS, STATEMENT_WORDS } from './vocabulary';

/** A name or a phrase, with the ways in which it may be written again and how much each gives away. */
export interface WideFact {
  kind: 'name' | 'word';
  forms: [form: string, weight: number][];
  /** A surname with a given name. */
  isPerson?: boolean;
}

const CLAUSE = /[\u3005\u3040-\ud7a3][\u3005\u3040-\ud7a3 ：:]*[?？]?/g;
/** Hiragana is mostly grammar. */
const TELLING = /^[\u3005\u30a0-\ud7a3]+$/;
const NUMBER = /^[一二两三四五六七八九十百千万亿几多半]+[个年月天周岁块元円次]?$/;
const SURNAMES = new Set(wordsOf('surnames'));
const BEFORE_NAME = new RegExp(`(?:${wideWords('beforeName')})[ ：:]?$`);
const AFTER_NAME = new RegExp(`^(?:${wideWords('afterName')})`);
const MAX_FORM = 4;

const isGrammar = (word: string): boolean =>
  !TELLING.test(word) || FUNCTION_WORDS.has(skeletonOf(word)) || STATEMENT_WORDS.has(skeletonOf(word));

/** The rest of a Chinese or Korean name: up to two characters, which a dictionary may have joined to the next word. */
function givenName(rest: string): string {
  const [first = '', second = ''] = rest;
  if (isGrammar(first) || WIDE_MATTER.test(rest.slice(0, 2))) return '';
  return isGrammar(second) ? first : first + second;
}

function nameOf(...parts: string[]): WideFact {
  const whole = parts.join('');
  const forms: WideFact['forms'] = [[whole.slice(0, MAX_FORM), 1]];
  // The last character may be the next word's.
  if (parts[0]?.length === 1 && whole.length === 3) forms.push([whole.slice(0, 2), 1]);
  for (const part of parts) if (part.length > 1) forms.push([part.slice(0, MAX_FORM), 1]);
  for (const [form] of isSupported() ? [...forms] : []) {
    const pinyin = convertToPinyin(form, '', true);
    if (/^[a-z]{5,}$/.test(pinyin)) forms.push([pinyin, 1]);
  }
  return { kind: 'name', forms, isPerson: parts.length > 1 && whole.length > 2 };
}

/** The person's name that starts with `word`, in its parts. */
function personAt(clause: string, word: string, start: number, next: string): string[] | undefined {
  const isAnnounced = BEFORE_NAME.test(clause.slice(Math.max(0, start - 5), start));
  if (isGrammar(word) && !isAnnounced) return undefined;
  if (word.length > 1 && SURNAMES.has(word))
    return isGrammar(next) || AFTER_NAME.test(next) ? [word] : [word, next];
  const surname = isAnnounced ? word.charAt(0) : word;
  const given = SURNAMES.has(surname) ? givenName(clause.slice(start + 1)) : '';
  if (given) return [surname, given];
  // A Japanese given name comes without a surname after "my husband".
  return isAnnounced && clause.charAt(start - 1) === 'の' && word.length > 1 && !isGrammar(word)
    ? [word]
    : undefined;
}

function factsInClause(clause: string): WideFact[] {
  const facts: WideFact[] = [];
  const words = segmentsOf(clause);
  // A question's words are its topic.
  const isQuestion = /[?？]$/.test(clause) || ADVISES.test(clause);
  const matters = [...clause.matchAll(new RegExp(WIDE_MATTER, 'g'))];
  let phrase: string[] = [];
  let isUnknown = false;
  const endPhrase = (): void => {
    const forms = phrase.filter(({ length }) => length > 1).map((word) => word.slice(0, MAX_FORM));
    if (forms.length > 0 && !isQuestion)
      facts.push({ kind: 'word', forms: forms.map((form) => [form, 0.7]) });
    phrase = [];
  };
  let nameEnd = 0;
  for (const [at, { segment: word, index: start }] of words.entries()) {
    if (start < nameEnd) continue;
    const end = start + word.length;
    const last = phrase.at(-1) ?? '';
    if (last.length > 1 && AFTER_NAME.test(clause.slice(start))) {
      phrase.pop();
      facts.push(nameOf(last));
      endPhrase();
      continue;
    }
    if (matters.some(({ 0: matter, index }) => index < end && index + matter.length > start)) {
      // A word beside a matter only says more of it, as "late" does of a cancer.
      phrase.pop();
      nameEnd = end + (isGrammar(words[at + 1]?.segment ?? '') ? 0 : 1);
      endPhrase();
      continue;
    }
    const person = personAt(clause, word, start, words[at + 1]?.segment ?? '');
    if (person) {
      facts.push(nameOf(...person));
      nameEnd = start + person.join('').length;
    }
    if (person || isGrammar(word) || NUMBER.test(word)) endPhrase();
    // The dictionary cuts a word that it lacks into single characters.
    else if (word.length === 1 && isUnknown && last) phrase[phrase.length - 1] += word;
    else phrase.push(word);
    isUnknown = word.length === 1;
  }
  endPhrase();
  return facts;
}

/** The names and phrases of a Chinese, Japanese or Korean passage, in which no capital marks a name. */
export function wideFactsIn(text: string): WideFact[] {
  return (text.match(CLAUSE) ?? []).flatMap(factsInClause);
}
