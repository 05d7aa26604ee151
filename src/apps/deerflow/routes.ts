import type { TappedRoute } from '../common/tapped-route';

const DEERFLOW_URGENT = /^event: (?!messages$)|"tool_call_id"|"args"/m;

function deerflowWords(piece: string): boolean {
  return piece.startsWith('event: messages\n') && piece.endsWith('\n\n') && !DEERFLOW_URGENT.test(piece);
}

export const DEERFLOW_ROUTES: readonly TappedRoute[] = [
  {
    reader: 'deerflow',
    path: /\/api\/(langgraph\/)?threads\/[^/]+\/runs\/([^/]+\/)?(stream|join)$/,
    wordsOnly: () => deerflowWords,
  },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/[^/]+\/(messages\/page|history|state)$/ },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/(search|[^/]+\/runs\/[^/]+\/events)$/ },
];
