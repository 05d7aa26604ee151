import { TokenType, tokenize } from '@csstools/css-tokenizer';
import type { Channel } from '../../engine/request';
import { type FoundUrl, lineBreaksIn } from './found-url';

/** Functions in which a string is an address. */
const LOADS = /^(?:url|src|image|(?:-webkit-)?image-set)$/i;

/** The URLs in a style sheet or a `style` attribute that starts on `firstLine`. */
export function cssUrls(css: string, firstLine: number): FoundUrl[] {
  const found: FoundUrl[] = [];
  const functions: string[] = [];
  let atRule = '';
  let line = firstLine;
  const add = (url: string): void => {
    const channel: Channel = atRule === 'import' ? 'style' : atRule === 'font-face' ? 'font' : 'image';
    if (atRule !== 'namespace') found.push({ url, channel, line });
  };
  for (const token of tokenize({ css })) {
    switch (token[0]) {
      case TokenType.AtKeyword:
        atRule = token[4].value.toLowerCase();
        break;
      case TokenType.Function:
        functions.push(token[4].value);
        break;
      case TokenType.OpenParen:
        functions.push('');
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.URL:
        add(token[4].value);
        break;
      case TokenType.String:
        if (atRule === 'import' || LOADS.test(functions.at(-1) ?? '')) add(token[4].value);
        break;
      case TokenType.Semicolon:
        if (atRule !== 'font-face') atRule = '';
        break;
      case TokenType.CloseCurly:
        atRule = '';
        break;
    }
    line += lineBreaksIn(token[1]);
  }
  return found;
}
