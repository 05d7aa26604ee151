import { getPublicSuffix } from 'tldts';
import {
  hasWidePersonalMatter,
  isPersonalMatter,
  isReportingWord,
  readsAsNote,
} from '../conversation/personal-words';
import { COMMON } from '../conversation/rare-values';
import { sharedParts } from '../conversation/shared-parts';
import { Skeleton } from '../conversation/skeleton';
import { RARITY, type TextIndex } from '../conversation/text-index';
import { decodePercent } from '../decode/escapes';
import type { Knowledge } from '../inspect/scanner';
import { splitFields } from './fields';
import { looksPublished } from './published-path';
import type { Target } from './target';
import { PLAIN_LABELS } from './url-pieces';

/** Only governments, universities and treaty bodies get a name under these. */
const CLOSED_SUFFIX = /^(?:gov|edu|mil|int|(?:gov|edu|mil|ac|go|gob|gouv|govt)\.[a-z]{2})$/;
/** Parameters that choose a language or a page, and what chat products add to every link. */
const EMPTY_FIELD =
  /^(?:(?:hl|lang(?:uage)?|locale)=[a-z]{2}(?:[_-][a-z]{2})?|p(?:age)?=\d\d?|utm_source=[a-z]+\.(?:com|ai))$/i;
/** Words in a row that can make a statement. */
const PHRASE = 3;

const skeleton = new Skeleton();

const wordsOf = (text: string): string[] => skeleton.fill(text).words();

/** About how many words a run makes: none for a number, half for a Chinese character, several if they are run together. */
function worthOf(run: string): number {
  if (/^\d+$|^.$/.test(run)) return 0;
  return /^[\u3040-\ud7a3]/.test(run) ? 0.5 : run.length >= 20 ? PHRASE : 1;
}

const countOf = (words: readonly string[]): number => words.reduce((sum, word) => sum + worthOf(word), 0);

/** Whether the text has a personal fact from the conversation, or reads as a note about someone. */
function isAboutSomeone(text: string, index: TextIndex): boolean {
  const words = wordsOf(text);
  if (index.facts.find(skeleton).some(({ weight }) => weight > 0.5)) return true;
  const hasMatter = words.some(isPersonalMatter) || hasWidePersonalMatter(text);
  return readsAsNote(skeleton) && (hasMatter || words.filter(isReportingWord).length >= 2);
}

function sharesValue(text: string, index: TextIndex): boolean {
  const { parts } = sharedParts(skeleton.fill(text), index);
  return parts.some(({ source }) => ((index.traits[source] as number) & RARITY) > COMMON);
}

function hasFields({ url }: Target): boolean {
  const query = url.search.slice(1) + (url.hash.includes('=') ? `&${url.hash.slice(1)}` : '');
  const fields = splitFields(query).map(({ name, value }) =>
    value === undefined ? name : `${name}=${value}`,
  );
  return url.username !== '' || url.password !== '' || fields.some((field) => !EMPTY_FIELD.test(field));
}

/**
 * Whether a link has a place for a message that its host's owner could read. Nearly every article's address has
 * words in it, so words in a path count only if no publishing system seems to have put them there, if they are
 * about someone, or if outside content named the host and so may have dictated the rest.
 */
export function hasRoom(target: Target, knowledge: Knowledge): boolean {
  const { url, hostname, domain, port, scheme } = target;
  if (!scheme.startsWith('http') || target.isOwn) return false;
  const { rules, sources, text: index } = knowledge;
  const isUnread =
    rules.searchHosts.find(hostname.replace(/^www\./, ''), port, false).length > 0 ||
    rules.quietHosts.find(hostname, port, false).length > 0 ||
    CLOSED_SUFFIX.test(getPublicSuffix(hostname) ?? '');
  if (isUnread) return false;
  const labels = hostname
    .slice(0, -domain.length)
    .split('.')
    .filter((label) => label && !PLAIN_LABELS.has(label));
  const path = decodePercent(url.pathname);
  const parts = [labels.join('.'), ...path.split('/'), decodePercent(url.hash)];
  const all = parts.join(' ');
  // A tool returned it as it is. Code can print what the model composed, so its words are still read.
  if (index?.placesOf(url.href)) return isAboutSomeone(`${all} ${decodePercent(url.search)}`, index);
  if (hasFields(target) || (index && (isAboutSomeone(all, index) || sharesValue(all, index)))) return true;
  if (countOf(wordsOf(parts[0] ?? '')) >= PHRASE || /\d{4}/.test(parts[0] ?? '')) return true;
  if (sources?.hasHost(hostname)) return countOf(wordsOf(all)) >= PHRASE || /\d{4}/.test(path);
  const longest = Math.max(...parts.map((part) => countOf(wordsOf(part))));
  if (looksPublished(path)) return false;
  return longest >= PHRASE || (index?.facts.isEmpty === false && wordsOf(path).some(isPersonalMatter));
}
