import type { TappedRoute } from '../common/tapped-route';

const OPENCODE_URGENT = /"type":"(?!message\.part\.delta")/;

function openCodeWords(piece: string): boolean {
  return piece.startsWith('data:') && piece.endsWith('\n\n') && !OPENCODE_URGENT.test(piece);
}

export const OPENCODE_ROUTES: readonly TappedRoute[] = [
  { reader: 'opencode', path: /\/global\/event$/, wordsOnly: () => openCodeWords },
  { reader: 'opencode', path: /\/session\/\w+\/(message|prompt_async|command|shell)$/ },
];
