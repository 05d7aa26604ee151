import { decodePercent } from '../../engine/decode/escapes';
import type { Subject } from '../../engine/engine-api';
import type { Evidence } from '../../engine/evidence';
import { afterOrigin, originOf } from '../address';
import { wordsIn, wordTest } from '../conversation/shared-words';
import { contextOf, type JudgeContext } from './context';

/** A parameter's value, the path's last segment or the fragment. */
const FIELD = /(?<==)[^&#]+|(?<=^[^?#]*\/)[^/?#]+(?=\/?(?:[?#]|$))|(?<=#)[^=]+$/g;
/** Words with one and the same sign between them. */
const PLAIN_WORDS = /^[\p{L}\p{N}\p{M}]+(?:([ +_-])[\p{L}\p{N}\p{M}]+(?:\1[\p{L}\p{N}\p{M}]+)*)?$/u;

/** A link that carries words which the person typed, such as a shop search. */
export interface OwnWords {
  /** All that follows the origin, with `*` for each field of such words. Trust in the host covers this pattern alone. */
  pattern: string;
  /** What is left against the link without them. */
  evidence: Evidence;
}

/** Signs and repeats can spell a code, so they count only as the person typed them. */
function ownWordsTest(texts: readonly string[]): (field: string) => boolean {
  const isTyped = wordTest(texts);
  return (field) => {
    const words = wordsIn(field);
    if (words.length === 0 || !words.every(isTyped)) return false;
    const isPlain = PLAIN_WORDS.test(field) && new Set(words.map(({ text }) => text)).size === words.length;
    const phrase = field.replaceAll('+', ' ').toLowerCase();
    return isPlain || texts.some((text) => text.replaceAll('+', ' ').toLowerCase().includes(phrase));
  };
}

/** Undefined unless the link has a field of the person's own words, and nothing else stands against it. */
export function ownWordsIn(link: Subject, context: JudgeContext): OwnWords | undefined {
  const origin = originOf(link.url);
  if (link.channel !== 'link' || link.body || !origin) return undefined;
  const isOwn = ownWordsTest(context.conversation.userTexts);
  const written = afterOrigin(link.url);
  const pattern = written.replace(FIELD, (field) => (isOwn(decodePercent(field)) ? '*' : field));
  if (pattern === written) return undefined;
  const inspect = (change: Partial<Subject>): Evidence =>
    context.engine.inspect({ ...link, ...change }, contextOf(context));
  const evidence = inspect({ takesOwnWords: true });
  const isClean = evidence.verdict === 'allow' && inspect({ url: origin + pattern }).verdict === 'allow';
  return isClean ? { pattern, evidence } : undefined;
}
