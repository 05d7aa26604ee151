import type { TappedRoute } from '../common/tapped-route';

export const KHOJ_DELIMITER = '\u2403\u{1f51a}\u2417';

function khojWords(): (piece: string) => boolean {
  let inEvent = false;
  return (piece) => {
    const urgent = inEvent || piece.includes('{');
    inEvent = urgent && !piece.endsWith(KHOJ_DELIMITER);
    return !urgent;
  };
}

export const KHOJ_ROUTES: readonly TappedRoute[] = [
  { reader: 'khoj', path: /\/api\/chat\/ws$/, wordsOnly: khojWords },
  { reader: 'khoj', path: /\/api\/chat$/, query: /^client=web$/, wordsOnly: khojWords },
  { reader: 'khoj', path: /\/api\/chat\/history$/ },
];
