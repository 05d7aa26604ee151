import type { TappedRoute } from '../common/tapped-route';
import { langGraphWords } from '../langgraph/routes';

export const DEERFLOW_ROUTES: readonly TappedRoute[] = [
  {
    reader: 'deerflow',
    path: /\/api\/(langgraph\/)?threads\/[^/]+\/runs\/([^/]+\/)?(stream|join)$/,
    wordsOnly: () => langGraphWords,
  },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/[^/]+\/(messages\/page|history|state)$/ },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/(search|[^/]+\/runs\/[^/]+\/events)$/ },
];
