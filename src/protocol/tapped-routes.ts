import type { ReaderName } from '../policy/profile';

export const KHOJ_DELIMITER = '\u2403\u{1f51a}\u2417';
export const DSH_SELECTION_KEY = 'dsh.sessions.current';

/** An own-origin route that a stream reader wants. The page's other traffic is never copied. */
export interface TappedRoute {
  reader: ReaderName;
  /** Matches the end of the path, since an app may be served below a prefix. */
  path: RegExp;
  /** Any app might have such a path, so it is no sign of this one. */
  commonplace?: boolean;
  /**
   * Makes a test, for one connection, of whether a piece holds nothing but the model's words. Those are passed
   * on in batches; all else is passed on before the page sees it, so that a source is known before its image.
   */
  wordsOnly?: () => (piece: string) => boolean;
}

const DEERFLOW_URGENT = /^event: (?!messages$)|"tool_call_id"|"args"/m;

function deerflowWords(piece: string): boolean {
  return piece.startsWith('event: messages\n') && piece.endsWith('\n\n') && !DEERFLOW_URGENT.test(piece);
}

function khojWords(): (piece: string) => boolean {
  let inEvent = false;
  return (piece) => {
    const urgent = inEvent || piece.includes('{');
    inEvent = urgent && !piece.endsWith(KHOJ_DELIMITER);
    return !urgent;
  };
}

const DSH_WORDS = /"type":"(assistant\/chunk|assistant-stream|session\/projection)"/;

function dshWords(frame: string): boolean {
  return DSH_WORDS.test(frame);
}

const TAPPED_ROUTES: readonly TappedRoute[] = [
  {
    reader: 'deerflow',
    path: /\/api\/(langgraph\/)?threads\/[^/]+\/runs\/([^/]+\/)?(stream|join)$/,
    wordsOnly: () => deerflowWords,
  },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/[^/]+\/(messages\/page|history|state)$/ },
  { reader: 'deerflow', path: /\/api\/(langgraph\/)?threads\/(search|[^/]+\/runs\/[^/]+\/events)$/ },
  { reader: 'khoj', path: /\/api\/chat\/ws$/, wordsOnly: khojWords },
  { reader: 'khoj', path: /\/api\/chat\/history$/ },
  { reader: 'dsh', path: /\/api\/(events|remote)\.mux$/, wordsOnly: () => dshWords },
  { reader: 'dsh', path: /\/api\/(events\.host|(session|subagent)\.(history|list|prompt))$/ },
  { reader: 'dsh', path: /\/api\/(session|subagents)\/(page|list|prompt)$/, commonplace: true },
];

/** `path` may include a query. */
export function tappedRoute(path: string): TappedRoute | undefined {
  const [pathname = ''] = path.split('?');
  return TAPPED_ROUTES.find((route) => route.path.test(pathname));
}
