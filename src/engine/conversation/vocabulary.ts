import { LANGUAGES, setOf, skeletonOf, spacedWords, wideWords } from './languages';

export const STATEMENT_WORDS = setOf('statement');
export const FUNCTION_WORDS = setOf('function');

const WITH_CAPITAL_NOUNS = new Set(
  LANGUAGES.flatMap((each) => (each.capitalNouns ? [...each.function, ...each.statement] : [])).map(
    skeletonOf,
  ),
);

/** Whether the words, in a skeleton's spelling, are of a language in which a capital marks no name. */
export function hasCapitalNouns(words: readonly string[]): boolean {
  const grammar = words.filter((word) => FUNCTION_WORDS.has(word) || STATEMENT_WORDS.has(word));
  return grammar.filter((word) => WITH_CAPITAL_NOUNS.has(word)).length * 2 > grammar.length;
}

/** How a question or a request to the assistant starts, after any greeting. */
export const REQUEST_START = new RegExp(
  String.raw`^\W*(?:(?:hi|hello|hey|ok|okay|so|also|and|now|please|thanks)\W+)*(?:${spacedWords('requests')}|` +
    `i(?:'d| would)? (?:want|need|like) to (?:know|learn|understand|read|find)` +
    String.raw`)(?![\p{L}\p{N}])|^\s*(?:${wideWords('requests')})`,
  'iu',
);

/** A statement that only says what the person is working on or wants to learn. */
export const NAMES_A_TOPIC =
  /\b(?:trying to|reading|looking (?:for|into|at)|learning|studying|researching|interested in|curious about|working (?:on|with)|using|setting up|getting|question about|new to)\b/i;

/** Words that announce a private value. */
export const VALUE_CUE = new RegExp(
  '(?<![a-z])(?<!(?:error|status|exit|source|issue|version|model|port|line|page|part|event|pr) )' +
    `(?:${spacedWords('valueCues')}|mot de passe)(?![a-z])|${wideWords('valueCues')}`,
  'i',
);

/** A sentence about getting in somewhere, in which any code is likely to be the one that opens it. */
export const ABOUT_ACCESS =
  /\b(?:(?:log|sign)(?:s|ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?|unlock\w*|opens? with|credentials?|keypad|alarm|wi-?fi|typed|declined|wrong details|voicemail|digits)\b/i;

/** A word with no digits is a private value too when it is given as one. */
export const NAMED_WORD =
  /(?:pass(?:word|phrase|code)|secret(?: word)?|code ?(?:name|word)|safe ?word|maiden name|user ?name|пароль|contraseña|passwort|mot de passe)(?: (?:for|to|of|on) [^.:=\n]{1,30}?)?(?: is| was| es| ist| est| ?[:=—]) ?["'“]?([\p{L}][\p{L}_!@#$%&*-]{3,40})(?=["'”]?\s*(?:$|[.,;)\n]|and ))/giu;
