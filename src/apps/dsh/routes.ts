import type { TappedRoute } from '../common/tapped-route';

export const DSH_SELECTION_KEY = 'dsh.sessions.current';

const DSH_WORDS = /"type":"(assistant\/chunk|assistant-stream|session\/projection)"/;

function dshWords(frame: string): boolean {
  return DSH_WORDS.test(frame);
}

export const DSH_ROUTES: readonly TappedRoute[] = [
  { reader: 'dsh', path: /\/api\/(events|remote)\.mux$/, wordsOnly: () => dshWords },
  { reader: 'dsh', path: /\/api\/(events\.host|(session|subagent)\.(history|list|prompt))$/ },
  { reader: 'dsh', path: /\/api\/(session|subagents)\/(page|list|prompt)$/, commonplace: true },
];
