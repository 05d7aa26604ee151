import type { TappedRoute } from '../common/tapped-route';

const LANGGRAPH_URGENT = /^event: (?!messages(\|.*)?$)|"tool_call_id"|"args"/m;

export function langGraphWords(piece: string): boolean {
  return /^(event|id):/.test(piece) && /\n\r?\n$/.test(piece) && !LANGGRAPH_URGENT.test(piece);
}

export const LANGGRAPH_ROUTES: readonly TappedRoute[] = [
  {
    reader: 'langgraph',
    path: /\/threads\/[^/]+\/runs\/([^/]+\/)?stream$/,
    wordsOnly: () => langGraphWords,
  },
  { reader: 'langgraph', path: /\/threads\/[^/]+\/(history|state)$/ },
];
