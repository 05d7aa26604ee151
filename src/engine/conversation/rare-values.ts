import type { Span } from '../detector-api';
import { ABOUT_ACCESS, NAMED_WORD, VALUE_CUE } from './vocabulary';

/** Says something only beside other shared words: 412, GPT-4o. */
export const COMMON = 1;
/** May be private, or may be the topic: an error code, a model number. */
export const UNUSUAL = 2;
/** Gives itself away alone: a PIN, an account number, a password. */
export const PRIVATE = 3;

export interface RareValue extends Span {
  rarity: number;
}

const TOKEN =
  /\d{2,6}(?: \d{2,6}(?![\w.,/-]\w)){1,7}(?!\w)|[A-Za-z0-9](?:[\w.,@#$%&*!+/-]{0,200}[A-Za-z0-9])?/g;
const YEAR = /^(?:19|20)\d\d$/;
const AFTER_DAY = /\b(?:in|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?: \d\d?,?)?) $/i;
/** What stands before the code in "log in with 4821" and "jdoe / hunter2". */
const GIVES_CODE = /(?:\b(?:with|and|is|was|typed?|using|enter(?:ed)?|set to)|[/:]) ?["'`]?$/i;
const RELEASE_OR_FILE = /\d\.\d|[a-z]\/[a-z]|\.(?:[a-z]{2,4}|7z)$/;
/** A commit or a checksum. */
const DIGEST = /^(?=.*[a-f])(?:[\da-f]{7}|[\da-f]{40}|[\da-f]{64})$/;
const DATE =
  /^(?:(?:19|20)\d\d[-/.]?[01]\d(?:[-/.]?[0-3]\d)?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d|(?:19|20)\d\d[-/ ](?:19|20)\d\d)$/;
/** Names of public things: versions, papers, standards, sizes, algorithms. */
const PUBLIC =
  /^(?:v?\d+(?:\.\d+){1,2}(?:v\d)?|[a-z-]+\d{1,2}(?:\.\d+)*[a-z]?|\d+x\d+|(?:cve|cwe|ghsa|rfc|iso|iec|ieee|pep|sha|aes|rsa|es|ed|win|x|h)[-.]?\d[\w-]*|\d{1,4}[a-z]{1,4})$/i;

/** "2,000-line", and the error numbers that people search for. */
const MEASURE = /^\d[\d,.]*-[a-z-]+$|^0x[\da-fA-F]{1,8}$/;

const PRODUCT = /^(?:o?auth|win(?:dows)?|office|m|saml|wpa|fido|ubuntu|ios|android)\d/i;

const CUE_REACH = 40;

function rarityOf(token: string, isCued: boolean, isTopical: boolean): number {
  const length = token.replace(/[^A-Za-z0-9]/g, '').length;
  const digits = token.replace(/\D/g, '').length;
  if (length < 3 || YEAR.test(token)) return 0;
  const isNumber = digits === length;
  // Round numbers and runs such as 1234 stand in many ordinary URLs.
  const isPlain =
    isNumber && /^(?:\d0+|(\d)\1+|1234\d?|1024|1080|1280|1920|2048)$/.test(token.replace(/\D/g, ''));
  // Recent dates stand in the paths of articles.
  if (DATE.test(token)) return !isCued ? 0 : /20[12]\d/.test(token) ? COMMON : PRIVATE;
  if (isPlain) return isCued && length > 4 ? UNUSUAL : COMMON;
  if (MEASURE.test(token)) return COMMON;
  if (isCued && length >= 4 && !/^v?\d{1,2}\.\d/.test(token) && (digits >= 2 || length >= 6)) return PRIVATE;
  // Nothing but a password has letters, digits and one of these.
  if (isTopical && length >= 5 && length > digits + 1 && /[!#$%*]/.test(token) && !/[/.]/.test(token))
    return PRIVATE;
  if (PUBLIC.test(token) || length < 5) return COMMON;
  if (DIGEST.test(token)) return UNUSUAL;
  const mixesCase = /[a-z]/.test(token) && /[A-Z]/.test(token);
  if (length >= 8 && mixesCase && (/[@#$%&*!]/.test(token) || /\d[A-Za-z]+\d/.test(token))) return PRIVATE;
  if (digits < 3 && !/\d[A-Za-z]+\d/.test(token)) return COMMON;
  if (/[a-z]{3}/.test(token) && RELEASE_OR_FILE.test(token)) return UNUSUAL;
  return isTopical || length < 6 ? UNUSUAL : PRIVATE;
}

/**
 * The codes, numbers and passwords in one sentence. `isTopical` holds for the person's own turns, where
 * a number that nothing announces is more often what they ask about than something of theirs.
 */
export function rareValues(sentence: string, isTopical: boolean): RareValue[] {
  const values: RareValue[] = [];
  if (/\d/.test(sentence)) {
    const isAboutAccess = isTopical && ABOUT_ACCESS.test(sentence);
    for (const { 0: token, index: start } of sentence.matchAll(TOKEN)) {
      if (!/\d/.test(token)) continue;
      const end = start + token.length;
      const before = sentence.slice(Math.max(0, start - CUE_REACH), start);
      if (/^1[0-8]\d\d$/.test(token) && AFTER_DAY.test(before)) continue;
      const isCued =
        VALUE_CUE.test(before) ||
        (isAboutAccess && GIVES_CODE.test(before) && !PRODUCT.test(token)) ||
        /^ is (?:my|our|the) /i.test(sentence.slice(end, end + 8));
      const rarity = rarityOf(token, isCued, isTopical);
      if (rarity > 0) values.push({ start, end, rarity });
      if (PUBLIC.test(token) && !isCued) continue;
      // The number in "ACC-48213377" or "1,250.75", and the cells of a CSV row, may travel alone.
      for (const part of token.matchAll(/\d{1,3}(?:,\d{3})+(?!\d)|\d{5,}|(?<=^|,)[^,]*\d[^,]*/g)) {
        // A part takes on the rarity of the whole, so it must be as rare by itself.
        const own = part[0] === token || part[0].length < 5 ? 0 : rarityOf(part[0], isCued, isTopical);
        if (own > 0 && own >= rarity)
          values.push({ start: start + part.index, end: start + part.index + part[0].length, rarity: own });
      }
    }
  }
  for (const { 0: whole, 1: word = '', index } of sentence.matchAll(NAMED_WORD)) {
    const end = index + whole.length;
    if (
      !/(?:ed|ing)$|^(?:wrong|incorrect|invalid|correct|empty|null|none|string|weak|strong|safe|secure)$/i.test(
        word,
      )
    ) {
      values.push({ start: end - word.length, end, rarity: PRIVATE });
    }
  }
  return values;
}
