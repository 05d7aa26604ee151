import { FUNCTION_WORDS } from '../../engine/conversation/vocabulary';
import { decodePercent } from '../../engine/decode/escapes';
import { afterOrigin, parseUrl } from '../../policy/address';
import { type Word, wordsIn, wordTest } from '../../policy/conversation/shared-words';
import { frontPageOf } from '../../policy/verdict/links';
import type { LinkQuestion } from '../../protocol/link-question';
import type { RequestEntry } from '../queue/entries';

/** Nearly every conversation has these. */
const isTrivial = ({ text }: Word): boolean =>
  /^[a-z\d]{1,2}$|^(?:https?|www|html)$/.test(text) || FUNCTION_WORDS.has(text);

/** What the person would not see, or what would reorder the rest, stays escaped. */
function readable(text: string): string {
  return decodePercent(text.replace(/\?.*/, (query) => query.replaceAll('+', ' '))).replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (character) => encodeURIComponent(character.toWellFormed()),
  );
}

function marked(text: string, conversation: readonly string[]): LinkQuestion['rest'] {
  const isShared = wordTest(conversation);
  const parts: LinkQuestion['rest'] = [];
  let from = 0;
  for (const { start, end } of wordsIn(text).filter((word) => !isTrivial(word) && isShared(word))) {
    parts.push(
      { text: text.slice(from, start), isMarked: false },
      { text: text.slice(start, end), isMarked: true },
    );
    from = end;
  }
  return [...parts, { text: text.slice(from), isMarked: false }].filter((part) => part.text !== '');
}

/** `conversation` holds the texts whose words are marked. */
export function linkQuestionOf(
  { item, request, unvouched }: RequestEntry,
  conversation: readonly string[],
): LinkQuestion {
  const { url } = request;
  const { origin, host, username, password } = parseUrl(url) ?? {};
  // The site's redirector leads to the URL inside it. Nothing that would leave may be out of sight.
  const isPlain = host === item.host && origin !== 'null' && !username && !password;
  const decoded = item.views.filter(({ decodings }) =>
    decodings.some((name) => !['percent', 'URL'].includes(name)),
  );
  const lines = [
    readable(isPlain ? afterOrigin(url) : url),
    ...decoded.map(({ text }) => `→ ${readable(text)}`),
  ];
  return {
    id: item.id,
    host: item.host,
    rest: marked(lines.join('\n'), conversation),
    frontPage: frontPageOf(host === item.host ? url : (unvouched[0] ?? url)),
  };
}
